import { Funnel, FunnelX, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import type { Gate } from '../../../shared/agent/gate.ts';
import type { GateSuggestion, TriggersStatus } from '../../../shared/api/triggers.ts';
import { counted, formatCount, formatUsd } from '../../../shared/format.ts';
import { describeCall } from '../../../shared/timeline/describe-call.ts';
import { attemptRevision } from '../../state/revise-agent.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { GateDialog } from './gate-dialog.tsx';
import { describeGateRule } from './gate-form.ts';
import { GateResult, useGateTest } from './gate-result.tsx';
import { Card, EditButton, Row } from './rows.tsx';

const SUBJECT = 'the gate';

export function GateCard({
  agent,
  avoided,
}: {
  agent: Agent;
  avoided: TriggersStatus['avoided'] | undefined;
}): ReactElement {
  const { gate } = agent.definition;
  const [result, test] = useGateTest(agent.id, gate);
  const dialog = (close: () => void): ReactElement => <GateDialog agentId={agent.id} gate={gate} onClose={close} />;
  return (
    <Card title="Gate" hint="Looks for work without calling the model">
      {gate === null ? (
        <Row
          icon={FunnelX}
          title="No gate"
          detail="Every tick reaches the model and is paid for, even one that finds nothing."
          actions={<EditButton verb="Add" subject="a gate" dialog={dialog} />}
        />
      ) : (
        <Row
          icon={Funnel}
          title={<GateCall gate={gate} />}
          detail={describeGateRule(gate)}
          actions={
            <>
              <Button onClick={() => test(gate)}>Test</Button>
              <EditButton subject={SUBJECT} dialog={dialog} />
              <IconButton
                icon={X}
                label={`Remove ${SUBJECT}`}
                onClick={() => attemptRevision(agent.id, () => ({ gate: null }), `Removed ${SUBJECT}`)}
              />
            </>
          }
        >
          {result && <GateResult result={result} />}
        </Row>
      )}
      {avoided && (gate !== null || avoided.total > 0) && <Avoided {...avoided} />}
    </Card>
  );
}

export function GateSuggestionNotice(props: { agentId: number; suggestion: GateSuggestion }): ReactElement {
  const { gate, idleTicks, savedUsd } = props.suggestion;
  const accept = (): Promise<boolean> => attemptRevision(props.agentId, () => ({ gate }), 'Added the gate');
  return (
    <Notice
      tone="plain"
      actions={
        <Button variant="primary" onClick={accept}>
          Use as gate
        </Button>
      }
    >
      <p className="[&_code]:text-sm">
        <GateCall gate={gate} /> as a gate?
      </p>
      <p className="text-muted">
        Its last {counted(idleTicks, 'tick')} did only that and found nothing. A gate would have saved{' '}
        <b className="font-semibold text-ink">{formatUsd(savedUsd)}</b>.
      </p>
    </Notice>
  );
}

function GateCall({ gate }: { gate: Gate }): ReactElement {
  if ('command' in gate) {
    return (
      <>
        Run <code>{gate.command}</code>
      </>
    );
  }
  const { name, gist } = describeCall({ tool: gate.tool, input: gate.arguments }, '');
  return (
    <>
      Call <code>{name}</code> <span className="font-normal text-muted">({gist})</span>
    </>
  );
}

function Avoided({ today, total, savedUsd }: TriggersStatus['avoided']): ReactElement {
  const figures = [
    { label: 'Model calls avoided today', value: formatCount(today) },
    { label: 'In all', value: formatCount(total) },
    ...(savedUsd === null ? [] : [{ label: 'Saved (estimate)', value: formatUsd(savedUsd) }]),
  ];
  return (
    <li className="py-2.25 pr-3.5 pl-9.75">
      <dl className="flex flex-wrap gap-x-8 gap-y-1">
        {figures.map(({ label, value }) => (
          <div key={label}>
            <dt className="text-sm text-muted">{label}</dt>
            <dd className="text-lg font-semibold tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
    </li>
  );
}
