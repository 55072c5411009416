import type { Gate } from '../../../shared/agent/gate.ts';
import { parseJson } from '../../../shared/parse-json.ts';

export interface GateValues {
  kind: 'tool' | 'command';
  tool: string;
  arguments: string;
  command: string;
  /** Empty leaves the exit code to decide only where nothing else does. */
  when: '' | 'succeeds' | 'fails';
  pattern: string;
  changed: boolean;
  timeout: string;
}

export function valuesOfGate(gate: Gate | null, kindIfNew: GateValues['kind']): GateValues {
  const tool = gate && 'tool' in gate ? gate : undefined;
  const command = gate && 'command' in gate ? gate : undefined;
  return {
    kind: gate === null ? kindIfNew : tool ? 'tool' : 'command',
    tool: tool?.tool ?? '',
    arguments: Object.keys(tool?.arguments ?? {}).length === 0 ? '' : JSON.stringify(tool?.arguments),
    command: command?.command ?? '',
    when: command?.when ?? '',
    pattern: gate?.pattern ?? '',
    changed: gate?.changed ?? false,
    timeout: String(gate?.timeout ?? ''),
  };
}

/** What is wrong stays as it was typed, for the schema to refuse. */
export function readGate({ kind, tool, command, when, pattern, changed, timeout, ...values }: GateValues): unknown {
  return {
    ...(kind === 'tool'
      ? { tool, arguments: parseJson(values.arguments.trim() || '{}') ?? values.arguments }
      : { command, ...(when && { when }) }),
    ...(pattern && { pattern }),
    ...(changed && { changed }),
    ...(timeout.trim() && { timeout: timeout.trim() }),
  };
}

/** `There is work when it exits with 0 and its output has changed.` */
export function describeGateRule(gate: Gate): string {
  const isCommand = 'command' in gate;
  const noun = isCommand ? 'output' : 'result';
  const exit = isCommand && gate.when === 'fails' ? 'it exits with 1' : 'it exits with 0';
  const conditions = [
    isCommand && gate.when !== undefined && exit,
    gate.pattern !== undefined && `its ${noun} matches /${gate.pattern}/`,
    gate.changed && `its ${noun} has changed`,
  ].filter(Boolean);
  return `There is work when ${conditions.join(' and ') || (isCommand ? exit : 'its result is not empty')}.`;
}
