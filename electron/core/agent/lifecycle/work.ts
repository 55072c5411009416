/** What a turn did, from its structured events. */
export interface Work {
  /** The last tool that it ran that is not read-only, or else `did-work` if it left that file. */
  work: string | null;
  /** The last refused call, if no work came after it. */
  blocked: { tool: string; byPerson: boolean } | null;
  /** What last kept it from doing some work, other than a refusal, as a sentence. */
  setback?: string;
  calls: number;
  /** It called `notify`. */
  hasNotified?: boolean;
}
