import { Play } from 'lucide-react';
import type { ReactElement } from 'react';
import { type TemplateId, TEMPLATES } from '../../../shared/agent/templates.ts';
import { SECOND_MS } from '../../../shared/duration.ts';
import { desktop } from '../../state/api.ts';
import { useLaunch } from '../../state/launch.ts';
import { openTemplate } from '../../state/new-agent.ts';
import { useQuery } from '../../state/query.ts';
import { toast, toastProblem } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { Section } from '../../ui/layout.tsx';
import { Checks } from './checks.tsx';
import { TEMPLATE_ICONS, TEMPLATE_IDS } from './template-icons.ts';

/** About as long as its window takes to appear. A second click meanwhile would open a second demo. */
const DEMO_OPENING_MS = 4 * SECOND_MS;

/** All agents, while there are none. */
export function Welcome(): ReactElement {
  const doctor = useQuery('app.doctor', {});
  const isDemo = useLaunch((launch) => launch?.isDemo);
  const lacksClaude = doctor.value?.claude.ok === false;
  return (
    <div className="flex min-h-0 flex-1 flex-col overflow-y-auto p-6">
      <div className="m-auto w-full max-w-170 space-y-6">
        <header className="space-y-1.5">
          <h1 className="text-2xl font-semibold">Welcome to Tickwork</h1>
          <p className="text-lg text-muted">
            An agent is a folder and a prompt. Tickwork keeps Claude Code running there, sends the prompt on a timer or
            when something happens, and shows you what came of it. Each such run is a{' '}
            <dfn className="text-ink not-italic">tick</dfn>.
          </p>
          <div className="flex flex-wrap items-center gap-2 pt-2.5">
            <Button variant="primary" onClick={() => openTemplate('blank')}>
              Create your first agent
            </Button>
            {!isDemo && (
              <>
                <Button icon={Play} disabled={lacksClaude} onClick={openDemo}>
                  Try the demo
                </Button>
                <span className="pl-1 text-sm text-muted">
                  {lacksClaude ? 'The demo needs Claude Code too.' : 'A scripted model: no account, no cost.'}
                </span>
              </>
            )}
          </div>
        </header>
        <Checks doctor={doctor} />
        <Section
          title="Templates"
          hint="Each has a gate: a quick look for work before the model is called. With no work, the tick costs nothing."
        >
          <div className="grid grid-cols-2 gap-2.5">
            {TEMPLATE_IDS.filter((id) => id !== 'blank').map((id) => (
              <TemplateCard key={id} id={id} />
            ))}
          </div>
        </Section>
      </div>
    </div>
  );
}

function TemplateCard({ id }: { id: TemplateId }): ReactElement {
  const Icon = TEMPLATE_ICONS[id];
  return (
    <button
      className="grid grid-cols-[auto_1fr] content-start items-center gap-x-2.5 card px-3.5 py-3 text-left transition-colors hover:border-accent"
      onClick={() => openTemplate(id)}
    >
      <Icon size={15} className="text-accent" />
      <span className="font-semibold">{TEMPLATES[id].label}</span>
      <span className="col-start-2 text-muted">{TEMPLATES[id].blurb}</span>
    </button>
  );
}

async function openDemo(): Promise<void> {
  const opened = await desktop('demo.open', {});
  if (!opened.ok) {
    toastProblem(opened.problem);
    return;
  }
  toast('The demo opens in a window of its own');
  await new Promise((resolve) => setTimeout(resolve, DEMO_OPENING_MS));
}
