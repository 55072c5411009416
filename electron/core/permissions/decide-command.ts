import { resolve } from 'node:path';
import {
  commandForms,
  type PatternRule,
  patternRules,
  type Ruling,
  rulingByName,
  rulingByPattern,
  strictest,
  withPatterns,
} from '../../../shared/scope/rule-precedence.ts';
import { escapeWildcards, matchesWildcard } from '../../../shared/scope/wildcard.ts';
import { isControlFile, isControlFolder, realPath } from '../files/real-path.ts';
import { type CallContext, type Decision, explain } from './call.ts';
import { disguisesOf } from './shell-disguises.ts';
import { parseShellCommand, type ShellPart } from './shell-parts.ts';

const TOOL = 'Bash';
const SHOWN_CHARACTERS = 80;
const SHOWN_PARTS = 5;

interface JudgedPart extends Ruling {
  part: ShellPart;
}

/** Each program in the command is judged by itself, and the strictest verdict holds for the whole. */
export function decideCommand(source: string, context: CallContext): Decision {
  const { rules } = context;
  const { parts, doubt, hidesPrograms } = parseShellCommand(source);
  const patterns = patternRules(rules).filter((rule) => rule.name === TOOL);
  const usable = patterns.filter((rule) => doubt === null || rule.verdict !== 'allow');
  const byName = rulingByName(rules, TOOL);

  const wholeRule = `${TOOL}(${escapeWildcards(source.trim())})`;
  const isSavedWhole = usable.some(({ verdict, text }) => verdict === 'allow' && text === wholeRule);
  const judged = parts.map((part): JudgedPart => {
    const ruling = rulePart(part, usable, byName);
    return isSavedWhole && ruling.verdict === 'ask' ? { part, verdict: 'allow', rule: wholeRule } : { part, ...ruling };
  });
  const worst = strictest(judged);
  const marks = withPatterns(rules.readOnly, 'allow').filter((rule) => rule.name === TOOL);
  const onlyLooks = (part: ShellPart): boolean =>
    marks.some((rule) => matchesAny(rule, spellingsOf(part))) || touchesControlFiles(part, context);
  const facts = {
    readOnly: doubt === null && parts.length > 0 && parts.every(onlyLooks),
    // A part alone would grant more: the `sh` of `cat setup | sh` runs whatever it is fed.
    alwaysRules: doubt === null && !wholeRule.includes('\n') ? [wholeRule] : [],
  };

  const ruling = (doubt === null ? worst : strictest([...judged, byName])) ?? byName;
  if (ruling.verdict === 'allow' && hidesPrograms && patterns.some((rule) => rule.verdict !== 'allow')) {
    const why = `Some commands are restricted, and this one cannot be checked: it ${String(doubt)}.`;
    return { ...facts, verdict: 'ask', why };
  }
  const why =
    ruling === worst ? explainParts(judged.filter(({ verdict }) => verdict === ruling.verdict)) : explain(TOOL, ruling);
  const lostPatterns = doubt !== null && ruling.verdict !== 'allow' && usable.length < patterns.length;
  const hint = lostPatterns ? ` No allowed pattern can match this command, because it ${doubt}.` : '';
  return { ...facts, verdict: ruling.verdict, why: why + hint };
}

function explainParts(judged: JudgedPart[]): string {
  const sentences = judged.slice(0, SHOWN_PARTS).map((each) => explain(`\`${shorten(each.part.text)}\``, each));
  const rest = judged.length - sentences.length;
  return [...sentences, ...(rest > 0 ? [`The same goes for ${String(rest)} more.`] : [])].join(' ');
}

function rulePart(part: ShellPart, patterns: PatternRule[], byName: Ruling): Ruling {
  const spellings = spellingsOf(part);
  const direct = rulingByPattern(patterns.filter((rule) => matchesAny(rule, spellings))) ?? byName;
  // A disguise can only make the verdict stricter: allowing `ls` must not allow `sudo ls`.
  const disguised = disguisesOf(part).flatMap(
    (disguise) => rulingByPattern(patterns.filter((rule) => matchesAny(rule, [disguise]))) ?? [],
  );
  const isSavedExactly = direct.verdict === 'allow' && direct.rule === `${TOOL}(${escapeWildcards(part.text)})`;
  return isSavedExactly ? direct : (strictest([direct, ...disguised]) ?? direct);
}

/** As written, and without needless quotes. A word with a space keeps them, or it could pose as two. */
function spellingsOf({ text, words }: ShellPart): string[] {
  return [text, words.map((word) => (/^\S+$/.test(word) ? word : JSON.stringify(word))).join(' ')];
}

function matchesAny({ pattern }: PatternRule, texts: string[]): boolean {
  return commandForms(pattern).some((form) => texts.some((text) => matchesWildcard(form, text)));
}

function touchesControlFiles({ words: [program, ...args] }: ShellPart, { folder, cwd }: CallContext): boolean {
  if (program !== 'touch' && program !== 'mkdir') return false;
  const paths = args.filter((arg) => arg !== '-p').map((arg) => realPath(resolve(cwd, arg)));
  const isControl = program === 'touch' ? isControlFile : isControlFolder;
  return paths.length > 0 && paths.every((path) => isControl(realPath(folder), path));
}

function shorten(text: string): string {
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
}
