import { statSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { findBuiltIn } from '../../../shared/scope/built-in-catalogue.ts';
import type { OwnFolders } from '../../../shared/scope/own-folders.ts';
import {
  type PatternRule,
  patternRules,
  rulingByName,
  rulingByPattern,
  withPatterns,
} from '../../../shared/scope/rule-precedence.ts';
import { absolutePath, foldPath, isControlFile, isInside, realPath } from '../files/real-path.ts';
import { type CallContext, type Decision, explain, textField, type ToolCall } from './call.ts';
import { STEERING_FILES, wallBefore } from './file-walls.ts';
import { globRoot, matchesPath, patternFor, readPathPattern, widenPathPattern } from './path-pattern.ts';
import { isWindowsAlias } from './windows-paths.ts';

/** No system takes a longer path, and following one step by step would hold up every agent. */
const MAX_PATH_LENGTH = 4096;
const PLAIN_PATHS_ONLY =
  'Give the plain path, such as C:\\folder\\file: no /c/, no device prefix, no stream, and no dot or space at the end of a name.';

const WALLED = { verdict: 'ask', rule: null } as const;

interface Target {
  tool: string;
  named: string;
  real: string;
  realFolder: string;
  realEnvFile: string | null;
  realPromptFile: string | null;
}

/** Allowing a file tool by name means inside the folder, less its guarded files. Elsewhere the default holds. */
export function decidePath({ tool, input }: ToolCall, path: string, context: CallContext): Decision {
  const { rules, folder, cwd, envFile, promptFile } = context;
  const given = absolutePath(path, cwd);
  const named = tool === 'Glob' ? globRoot(given, textField(input, 'pattern')) : given;
  if (named.length > MAX_PATH_LENGTH || named.includes('\0')) return refuse('No file can have this path.');
  if (isWindowsAlias(path.trim())) return refuse(PLAIN_PATHS_ONLY);
  const realEnvFile = envFile === null ? null : realPath(absolutePath(envFile, folder));
  const realPromptFile = promptFile === null ? null : realPath(absolutePath(promptFile, folder));
  const target = { tool, named, real: realPath(named), realFolder: realPath(folder), realEnvFile, realPromptFile };
  if (isControlFile(target.realFolder, target.real)) {
    return { verdict: 'allow', why: 'Every agent may write the control files.', readOnly: true, alwaysRules: [] };
  }

  const isOwn = isOwnFile(target, context.ownFolders);
  const guard = isOwn ? null : guardOn(target.real, target);
  const byPattern = rulingByPattern(standingRules(patternRules(rules), target));
  // Claude Code itself sends the model to these files, so only a rule of the tool's own makes them ask.
  const byName = rulingByName(isOwn && rules.default === 'ask' ? { ...rules, default: 'allow' } : rules, tool);
  const fallsToDefault = byPattern === null && guard !== null && byName.verdict === 'allow';
  const wall = isOwn ? null : wallBefore(tool, target.real, context.walls);
  const unnamed = fallsToDefault ? { verdict: rules.default, rule: null } : byName;
  const ruling = byPattern ?? (wall !== null && unnamed.verdict === 'allow' ? WALLED : unnamed);
  const which = wall ?? guard;
  const decision: Decision = {
    verdict: ruling.verdict,
    why: explain(which === null ? tool : `${tool} of ${target.real}, which ${which},`, ruling),
    readOnly: isOwn || withPatterns(rules.readOnly, 'allow').some((rule) => applies(rule, target)),
    alwaysRules: [`${tool}(${patternFor(target.real, target.realFolder)})`],
  };
  return tool === 'Grep' && decision.verdict !== 'off' ? confineSearch(decision, input, target, context) : decision;
}

function refuse(why: string): Decision {
  return { verdict: 'off', why, readOnly: false, alwaysRules: [] };
}

/** A file that does not exist yet has no real path to settle its spelling. */
function mayBe(path: string, guarded: string | null): boolean {
  return guarded !== null && foldPath(path) === foldPath(guarded);
}

function isOwnFile({ tool, real, realEnvFile, realPromptFile }: Target, { output, autoMemory }: OwnFolders): boolean {
  if (mayBe(real, realEnvFile) || mayBe(real, realPromptFile)) return false;
  const writes = findBuiltIn(tool)?.effect === 'writes';
  if (writes && !real.endsWith('.md')) return false;
  return (writes ? autoMemory : [...output, ...autoMemory]).some((own) => isInside(realPath(own), real));
}

function guardOn(path: string, { tool, realFolder, realEnvFile, realPromptFile }: Target): string | null {
  if (mayBe(path, realEnvFile)) return 'is the env file';
  if (!isInside(realFolder, path)) return "is outside the agent's folder";
  if (findBuiltIn(tool)?.effect !== 'writes') return null;
  // Claude Code reads any `@path` in a prompt without asking.
  if (mayBe(path, realPromptFile)) return 'is its own tick prompt';
  return STEERING_FILES.test(relative(realFolder, path)) ? 'decides what runs in the folder' : null;
}

/** A rule that allows this very file, as "Always allow" saves it, outranks a wider one that asks, however each is spelt. */
function standingRules(rules: PatternRule[], target: Target): PatternRule[] {
  const matching = rules.filter((rule) => applies(rule, target));
  const isExact = ({ pattern }: PatternRule): boolean => {
    const { base, glob } = readPathPattern(pattern, target.realFolder);
    return glob === '' && base === target.real;
  };
  const isAllowedExactly = matching.some((rule) => rule.verdict === 'allow' && isExact(rule));
  return matching.filter((rule) => !isAllowedExactly || rule.verdict !== 'ask' || isExact(rule));
}

function applies(rule: PatternRule, target: Target): boolean {
  const { tool, named, real, realFolder } = target;
  if (rule.verdict !== 'allow') {
    const readings = restricts(rule, tool) ? widenPathPattern(rule.pattern, realFolder) : [];
    return readings.some((reading) => [named, real].some((path) => matchesPath(reading, path, { nocase: true })));
  }
  if (rule.name !== tool) return false;
  const pattern = readPathPattern(rule.pattern, realFolder);
  // `Edit(**)` does not open a guarded file. A pattern has to name it.
  const namesGuarded = mayBe(real, target.realEnvFile) ? pattern.base === real : guardOn(pattern.base, target) !== null;
  return matchesPath(pattern, real) && (guardOn(real, target) === null || namesGuarded);
}

/** A path that is closed to Read is closed to Grep, and one closed to Edit is closed to Write. */
function restricts(rule: PatternRule, tool: string): boolean {
  const ruled = findBuiltIn(rule.name);
  return rule.verdict !== 'allow' && ruled?.subject?.kind === 'path' && ruled.effect === findBuiltIn(tool)?.effect;
}

/** A search of a folder reads every file below it, also those that could not be read by name. */
function confineSearch(decision: Decision, input: ToolCall['input'], target: Target, { rules }: CallContext): Decision {
  const { tool, real, realFolder, realEnvFile } = target;
  if (statSync(real, { throwIfNoEntry: false })?.isDirectory() !== true) return decision;

  const confined = { ...decision };
  if (rules.default !== 'allow' && realEnvFile !== null && isInside(real, realEnvFile)) {
    // Of Grep's globs the last one wins. Spaces and commas would split this one.
    const exclusion = `!${basename(realEnvFile).replace(/[^\w.-]/g, '?')}`;
    confined.updatedInput = { ...input, glob: `${textField(input, 'glob')} ${exclusion}`.trim() };
  }
  const reached = patternRules(rules)
    .filter((rule) => restricts(rule, tool))
    .find((rule) =>
      widenPathPattern(rule.pattern, realFolder).some(({ base }) => overlap(foldPath(real), foldPath(base))),
    );
  if (reached === undefined) return confined;
  return {
    ...confined,
    verdict: 'ask',
    why: `This search may read files under the rule ${reached.text}.`,
    alwaysRules: [],
  };
}

function overlap(a: string, b: string): boolean {
  return isInside(a, b) || isInside(b, a);
}
