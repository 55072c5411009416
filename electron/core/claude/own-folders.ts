import type { OwnFolders } from '../../../shared/scope/own-folders.ts';

/** Claude Code saves long results, and subagents' transcripts, in a folder that is named as the transcript is. */
export function ownFoldersOf(transcript: string | undefined): OwnFolders {
  return { output: transcript?.endsWith('.jsonl') ? [transcript.slice(0, -'.jsonl'.length)] : [], memory: [] };
}
