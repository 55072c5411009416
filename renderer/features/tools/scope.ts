import type { ToolView } from '../../../shared/scope/overview.ts';
import type { ToolRules, Verdict } from '../../../shared/scope/tool-rules.ts';
import type { Tone } from '../../ui/tone.ts';

/** An agent's rules, the tools that they are about, and the way to change them. */
export interface Scope {
  agentId: number;
  rules: ToolRules;
  optionalServers: string[];
  tools: ToolView[];
  /** False where it failed, which the person has then been told. */
  change: (change: (rules: ToolRules) => ToolRules, done?: string) => Promise<boolean>;
}

export const VERDICT_OPTIONS: { value: Verdict; label: string; tone?: Tone }[] = [
  { value: 'allow', label: 'Allow', tone: 'good' },
  { value: 'ask', label: 'Ask', tone: 'warn' },
  { value: 'off', label: 'Off' },
];

/** As in `5 allowed, 2 ask first, 19 off`. */
export const VERDICT_WORDS: Record<Verdict, string> = { allow: 'allowed', ask: 'ask first', off: 'off' };
