import type { ReactElement } from 'react';
import { type Gate, gateSchema } from '../../../shared/agent/gate.ts';
import type { ScopeOverview } from '../../../shared/scope/overview.ts';
import { isMarkedReadOnly, rulingByName } from '../../../shared/scope/rule-precedence.ts';
import { DEFAULT_GATE_TIMEOUT } from '../../../shared/triggers/limits.ts';
import { useQuery } from '../../state/query.ts';
import { Button } from '../../ui/button.tsx';
import { CheckField, SelectField, TextField } from '../../ui/field.tsx';
import { scrollIntoView } from '../../ui/scroll-into-view.ts';
import { Segmented } from '../../ui/segmented.tsx';
import { type Form, FormDialog } from './form-dialog.tsx';
import { describeGateRule, type GateValues, readGate, valuesOfGate } from './gate-form.ts';
import { GateResult, useGateTest } from './gate-result.tsx';

const KINDS = [
  { value: 'tool', label: 'An MCP tool' },
  { value: 'command', label: 'A shell command' },
] as const;

const EXIT_RULES = [
  { value: '', label: '0 is work, unless a rule below decides' },
  { value: 'succeeds', label: 'Work only on 0, as for test -s' },
  { value: 'fails', label: 'Work only on 1, as for npm test' },
] as const;

interface ToolOption {
  value: string;
  label: string;
  isReadOnly: boolean;
}

export function GateDialog(props: { agentId: number; gate: Gate | null; onClose: () => void }): ReactElement | null {
  const { agentId, gate, onClose } = props;
  const { value: overview, problem } = useQuery('scope.overview', { agentId });
  if (!overview && !problem) return null;
  const tools = overview ? toolOptions(overview) : [];
  return (
    <FormDialog
      wide
      agentId={agentId}
      title="Gate"
      description="It runs when a tick is due. Where it finds no work, the tick is skipped and the model is not called."
      initial={valuesOfGate(gate, tools.length > 0 ? 'tool' : 'command')}
      schema={gateSchema}
      read={readGate}
      changes={(parsed) => ({ gate: parsed })}
      onClose={onClose}
    >
      {(form) => <GateFields agentId={agentId} form={form} tools={tools} />}
    </FormDialog>
  );
}

interface FieldsProps {
  form: Form<GateValues, Gate>;
  tools: ToolOption[];
}

function GateFields({ agentId, form, tools }: FieldsProps & { agentId: number }): ReactElement {
  const { bind, parsed, values } = form;
  const [result, test] = useGateTest(agentId, parsed);
  return (
    <>
      <Segmented label="What it runs" options={KINDS} {...bind('kind')} />
      <div className="grid grid-cols-2 gap-3">
        {values.kind === 'tool' ? (
          <ToolFields form={form} tools={tools} />
        ) : (
          <>
            <TextField
              mono
              label="Command"
              placeholder="test -s queue.txt"
              hint="Runs in the agent’s folder."
              {...bind('command')}
            />
            <SelectField
              label="Exit code"
              hint="Any code above 1 fails the tick."
              options={EXIT_RULES}
              {...bind('when')}
            />
          </>
        )}
        <TextField mono label="Pattern" hint="Optional. A regular expression that means work." {...bind('pattern')} />
        <TextField label="Time-out" placeholder={DEFAULT_GATE_TIMEOUT} {...bind('timeout')} />
      </div>
      <CheckField
        label="Only when it changed"
        hint="Compared with the last output whose tick succeeded, so a failure loses no work."
        {...bind('changed')}
      />
      <div className="flex items-center gap-3 border-t pt-3">
        <Button
          onClick={() => {
            const gate = form.check();
            return gate && test(gate);
          }}
        >
          Test
        </Button>
        <p className="min-w-0 wrap-anywhere text-muted">{parsed && describeGateRule(parsed)}</p>
      </div>
      {result && (
        <div ref={scrollIntoView}>
          <GateResult result={result} />
        </div>
      )}
    </>
  );
}

function ToolFields({ form, tools }: FieldsProps): ReactElement {
  const tool = form.bind('tool');
  const input = form.bind('arguments');
  const chosen = tools.find(({ value }) => value === tool.value);
  const unlisted = chosen ? [] : [{ value: tool.value, label: tool.value || 'Choose a tool' }];
  const hint =
    chosen?.isReadOnly === false
      ? 'Not known to be read-only. It runs at every due tick.'
      : 'It runs at every due tick.';
  return (
    <>
      <SelectField
        label="Tool"
        hint={tools.length === 0 ? 'No tool is known yet. Start the agent, or test a server under Tools.' : hint}
        options={[...unlisted, ...tools]}
        {...tool}
        error={tool.error && 'Choose a tool.'}
      />
      <TextField
        mono
        label="Arguments"
        placeholder="{}"
        {...input}
        error={input.error && 'Write a JSON object, such as {"unread": true}.'}
      />
    </>
  );
}

/** A gate cannot call a tool that is off. Those that only read come first. */
function toolOptions({ servers, rules }: ScopeOverview): ToolOption[] {
  return servers
    .flatMap((server) =>
      server.tools.map(({ name, label, hint }) => ({
        value: name,
        label: `${label} (${server.name})`,
        isReadOnly: hint === 'read-only' || isMarkedReadOnly(rules, name),
      })),
    )
    .filter(({ value }) => rulingByName(rules, value).verdict !== 'off')
    .toSorted((a, b) => Number(b.isReadOnly) - Number(a.isReadOnly));
}
