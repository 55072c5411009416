/** The freedesktop.org file that runs this command at login. */
export function autostartEntry(command: string[], icon: string): string {
  const keys = {
    Type: 'Application',
    Name: 'Tickwork',
    Comment: 'Keeps your agents running',
    Exec: command.map(quoteArgument).join(' '),
    Icon: icon,
  };
  const escape = (value: string): string => value.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
  return ['[Desktop Entry]', ...Object.entries(keys).map(([key, value]) => `${key}=${escape(value)}`), ''].join('\n');
}

/** Much as for a shell, and `%` would begin a field code. */
function quoteArgument(argument: string): string {
  return `"${argument.replaceAll(/["`$\\]/g, '\\$&').replaceAll('%', '%%')}"`;
}
