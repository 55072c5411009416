import type { ReactElement, ReactNode } from 'react';
import type { AgentStatus, Hold } from '../../../shared/status.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { act } from '../../state/actions.ts';
import { attempt } from '../../state/api.ts';
import { useNow } from '../../state/clock.ts';
import { openAgent, useNavigation } from '../../state/navigation.ts';
import { reviewTrust } from '../../state/trust.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { withCode } from '../../ui/with-code.tsx';

const OFFER_LABELS: Record<NonNullable<Hold['offer']>, string> = {
  'raise-today': 'Raise for today',
  'ignore-until-reset': 'Ignore until the reset',
  'accept-payer': 'Use the API key',
  'no-sandbox': 'Run without a sandbox',
  'open-tools': 'Open tools',
  'review-trust': 'Review',
};

/** In the inbox. An offer that lowers a guard or changes who pays has none. */
const OFFER_KEYS: Partial<typeof OFFER_LABELS> = { 'raise-today': 'a', 'open-tools': 'o', 'review-trust': 'o' };

interface HoldProps {
  status: AgentStatus;
  hold: Hold;
}

export function HoldNotice({ status, hold }: HoldProps): ReactElement {
  return (
    <Notice tone="bad" actions={<HoldButtons status={status} hold={hold} />}>
      <HoldText hold={hold} />
    </Notice>
  );
}

export function HoldText({ hold }: { hold: Hold }): ReactElement {
  return (
    <>
      <p>{withCode(hold.cause)}</p>
      <p className="text-muted">
        {withCode(hold.remedy)} <HoldEnd hold={hold} />
      </p>
    </>
  );
}

/** `others` are held for the same cause, and Resume is for them too. */
export function HoldButtons({
  status,
  hold: { offer },
  others = [],
}: HoldProps & { others?: AgentStatus[] }): ReactElement {
  const isOnTools = useNavigation(({ agentId, tab }) => agentId === status.id && tab === 'tools');
  const isTaken = offer === 'open-tools' && isOnTools;
  return (
    <>
      {offer && !isTaken && (
        <Button data-key={OFFER_KEYS[offer]} onClick={() => takeOffer(status.id, offer)}>
          {OFFER_LABELS[offer]}
        </Button>
      )}
      <Button
        data-key="r"
        title="Check the cause again now"
        onClick={() => Promise.all([status, ...others].map((each) => act(each, 'resume')))}
      >
        Resume
      </Button>
    </>
  );
}

function HoldEnd({ hold: { until, retryAt } }: { hold: Hold }): ReactNode {
  const now = useNow();
  if (until !== null) return `Held until ${formatMoment(until, now)}.`;
  return retryAt === undefined ? null : `Next try: ${formatMoment(retryAt, now)}.`;
}

async function takeOffer(agentId: number, offer: NonNullable<Hold['offer']>): Promise<void> {
  if (offer === 'open-tools') openAgent(agentId, 'tools');
  else if (offer === 'review-trust') await reviewTrust(agentId);
  else await attempt('holds.answer', { agentId, answer: offer });
}
