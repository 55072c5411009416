import { Fragment, type ReactElement } from 'react';
import { patternRules, rulingByName } from '../../../shared/scope/rule-precedence.ts';
import { type ToolRules, VERDICTS } from '../../../shared/scope/tool-rules.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Notice } from '../../ui/notice.tsx';
import { type Scope, VERDICT_WORDS } from './scope.ts';

/** A change to many rules at once. */
export interface Proposal {
  title: string;
  description: string;
  warning: string | undefined;
  action: string;
  change: (rules: ToolRules) => ToolRules;
}

/** Shows what would change before it does. */
export function ProposalDialog(props: { scope: Scope; proposal: Proposal; onClose: () => void }): ReactElement {
  const { scope, proposal, onClose } = props;
  const { rules, tools } = scope;
  const next = proposal.change(rules);
  const changed = tools.filter(({ name }) => rulingByName(rules, name).verdict !== rulingByName(next, name).verdict);
  const kept = new Set(patternRules(next).map(({ text }) => text));
  const changes = [
    ...VERDICTS.map((verdict) => ({
      heading: `Now ${VERDICT_WORDS[verdict]}`,
      names: changed.filter(({ name }) => rulingByName(next, name).verdict === verdict).map(({ label }) => label),
    })),
    { heading: 'Rules dropped', names: patternRules(rules).flatMap(({ text }) => (kept.has(text) ? [] : [text])) },
  ].filter(({ names }) => names.length > 0);

  async function apply(): Promise<void> {
    if (await scope.change(proposal.change, 'Changed the scope, from the next call')) onClose();
  }

  return (
    <Dialog
      title={proposal.title}
      description={proposal.description}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant={proposal.warning === undefined ? 'primary' : 'danger'} onClick={apply}>
            {proposal.action}
          </Button>
        </>
      }
    >
      <div className="space-y-3">
        {proposal.warning !== undefined && <Notice tone="bad">{proposal.warning}</Notice>}
        {changes.length === 0 ? (
          <p className="text-muted">No tool that it has now changes.</p>
        ) : (
          <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-4 gap-y-2">
            {changes.map(({ heading, names }) => (
              <Fragment key={heading}>
                <dt className="font-medium">{heading}</dt>
                <dd className="font-mono text-sm wrap-anywhere text-muted">{names.join(', ')}</dd>
              </Fragment>
            ))}
          </dl>
        )}
      </div>
    </Dialog>
  );
}
