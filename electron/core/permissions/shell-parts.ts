import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';

/** One program that a shell command would start. */
export interface ShellPart {
  /** With quotes and escapes resolved. */
  words: string[];
  /** The words as written. */
  text: string;
}

export interface ShellCommand {
  parts: ShellPart[];
  /** Why the parts may not be all that it does, to follow "it"; null when they are. */
  doubt: string | null;
  /** Whether even the names of its programs are unknown until it runs. */
  hidesPrograms: boolean;
}

/** Syntax that only arranges literal words into commands. All else is a doubt, so new syntax fails safe. */
const PLAIN_SYNTAX = new Set<SyntaxNode['type']>([
  ...(['Script', 'Statement', 'CompoundList', 'AndOr', 'Pipeline', 'Negation', 'Time', 'Command'] as const),
  ...(['Subshell', 'BraceGroup', 'If', 'Elif', 'While', 'Redirected', 'FileDescriptor'] as const),
  ...(['Word', 'Literal', 'SingleQuoted', 'DoubleQuoted', 'Glob'] as const),
  ...(['HereString', 'HereDoc', 'HereDocDelimiter', 'HereDocBody'] as const),
]);
const LITERAL_PARTS = new Set<SyntaxNode['type']>(['Literal', 'SingleQuoted', 'DoubleQuoted', 'AnsiCQuoted']);
/** Every agent waits while a command is parsed, so one past these limits counts as unreadable. */
const MAX_CHARACTERS = 64 * 1024;
const MAX_SUBSTITUTIONS = 32;
/** The parser is slow on deep nesting before it can be counted. This count includes quoted text, so it is generous. */
const MAX_OPENINGS = 500;
const TOO_LARGE: ShellCommand = { parts: [], doubt: 'is too large to check', hidesPrograms: true };

export function parseShellCommand(source: string): ShellCommand {
  if (source.length > MAX_CHARACTERS || source.split('$(').length > MAX_OPENINGS) return TOO_LARGE;
  let substitutions = 0;
  const command: ShellCommand = { parts: [], doubt: null, hidesPrograms: false };
  const pending: SyntaxNode[] = [parse(source)];
  // The list grows while it is walked, so a deeply nested command cannot overflow the stack.
  for (const node of pending) {
    if (node.type === 'Script' && substitutions++ > MAX_SUBSTITUTIONS) return TOO_LARGE;
    if (node.type === 'Script' && node.errors?.length) {
      command.doubt = 'cannot be parsed';
      command.hidesPrograms = true;
    }
    if (node.type === 'Command' && node.name) {
      const words = [node.name, ...node.args];
      command.parts.push({
        words: words.map((word) => (word.type === 'Word' ? word.value : word.text)),
        text: words.map((word) => word.text).join(' '),
      });
      command.hidesPrograms ||= hasComputedName(node);
    }
    command.doubt ??= doubtAbout(node);
    forEachChild(node, (child) => {
      pending.push(child);
    });
  }
  if (command.hidesPrograms) command.doubt ??= 'computes the name of a program';
  return command;
}

function hasComputedName({ name }: Command): boolean {
  const parts = (name?.parts ?? []).flatMap((part): readonly SyntaxNode[] =>
    part.type === 'DoubleQuoted' ? part.parts : [part],
  );
  return parts.some((part) => !LITERAL_PARTS.has(part.type));
}

function doubtAbout(node: SyntaxNode): string | null {
  if (node.type === 'Redirect') return isHarmless(node) ? null : 'redirects to or from a file';
  if (node.type === 'Assignment') return 'sets a variable';
  if (PLAIN_SYNTAX.has(node.type)) return null;
  return /Expansion|Substitution/.test(node.type)
    ? 'computes its arguments'
    : 'uses shell syntax that rules cannot judge';
}

function isHarmless({ operator, target }: Extract<Redirection, { type: 'Redirect' }>): boolean {
  return target?.value === '/dev/null' || (operator.endsWith('&') && /^(\d|-)$/.test(target?.value ?? ''));
}
