export interface LaunchOptions {
  resume: string | null;
  model: string | null;
  /** The built-ins that the model is shown. */
  builtIns: string[];
}

/** Nothing secret and no prompt goes here: arguments are visible to every process on the machine. */
export function childArguments({ resume, model, builtIns }: LaunchOptions): string[] {
  return [
    ...['--print', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'],
    '--include-partial-messages',
    // Servers arrive over stdin, where they can also be changed later.
    '--strict-mcp-config',
    ...['--permission-mode', 'manual', '--permission-prompt-tool', 'stdio'],
    ...['--tools', builtIns.join(',')],
    ...(model === null ? [] : ['--model', model]),
    ...(resume === null ? [] : ['--resume', resume]),
  ];
}

export function childVariables(env: Record<string, string>): Record<string, string> {
  // Tickwork owns the schedule. Without this, cron jobs in a resumed conversation would come back to life.
  return { ...env, CLAUDE_CODE_DISABLE_CRON: '1' };
}
