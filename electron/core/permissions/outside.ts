import { commandForms } from '../../../shared/scope/rule-precedence.ts';
import { escapeWildcards, matchesWildcard } from '../../../shared/scope/wildcard.ts';
import { parseShellCommand } from './shell-parts.ts';

/** A command of the agent's runs outside its sandbox when each program in it matches one of these patterns. */
export function runsOutside(command: string, patterns: string[]): boolean {
  if (patterns.length === 0) return false;
  const { parts, doubt } = parseShellCommand(command);
  const forms = patterns.flatMap(commandForms);
  return (
    doubt === null && parts.length > 0 && parts.every(({ text }) => forms.some((form) => matchesWildcard(form, text)))
  );
}

/** The patterns that take just this command outside. None for one that does more than its words say. */
export function outsidePatternsFor(command: string): string[] {
  const { parts, doubt } = parseShellCommand(command);
  // After a `cd`, Claude Code keeps a command inside whatever the patterns say.
  if (doubt !== null || parts.some(({ words }) => words[0] === 'cd')) return [];
  return [...new Set(parts.map(({ text }) => escapeWildcards(text)))];
}
