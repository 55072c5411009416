import type { ReactElement } from 'react';
import { type Template, TEMPLATES, TEST_COMMAND_SAMPLE } from '../../../shared/agent/templates.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { closeNewAgent } from '../../state/navigation.ts';
import { openTemplate } from '../../state/new-agent.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { CheckField, SelectField, TextField } from '../../ui/field.tsx';
import { Section } from '../../ui/layout.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { CommandField, MoreCheckFields, TestedField } from '../checks/check-fields.tsx';
import { FolderFindings } from '../first-run/folder-findings.tsx';
import { TemplatePicker } from '../first-run/template-picker.tsx';
import { MachineField } from '../machines/machine-field.tsx';
import { bind, EnvironmentFields, FolderField, GroupFields, LIMITS_HINT, NameAndInterval } from './agent-fields.tsx';
import { ScopeField } from './scope-field.tsx';
import { type NewAgent, useNewAgent } from './use-new-agent.ts';

export function NewAgentDialog(): ReactElement {
  const agent = useNewAgent();
  const { templateId, base, form, facts, problem, startOver, choose, create } = agent;
  const footer = (
    <div className="flex w-full flex-col gap-3">
      {problem && <ProblemNotice problem={problem} />}
      <div className="flex justify-end gap-2">
        {startOver && (
          <Button variant="ghost" className="mr-auto" onClick={startOver}>
            Start over
          </Button>
        )}
        <Button onClick={() => create(false)}>Create</Button>
        <Button variant="primary" onClick={() => create(true)}>
          Create and start
        </Button>
      </div>
    </div>
  );
  return (
    <Dialog
      wide
      title="New agent"
      description="It runs Claude Code in a folder, and sends it your prompt on every tick."
      footer={footer}
      onClose={closeNewAgent}
    >
      <div className="space-y-3">
        <TemplatePicker value={templateId} onChange={openTemplate} />
        <ScopeField
          templateScope={TEMPLATES[templateId].scope}
          value={agent.scope}
          onChange={(scope) => choose({ scope })}
        />
        <CheckField
          label="Let its commands reach package managers"
          hint="npm, pip, Cargo, Go and the like. Its sandbox asks you before a command reaches any other host."
          value={agent.reachesPackages}
          onChange={(reachesPackages) => choose({ reachesPackages })}
        />
        <MachineField onChange={() => form.edit('folder', '')} />
        <FolderField form={form} />
        {facts && <FolderFindings facts={facts} template={base} form={form} />}
        <Blanks agent={agent} />
        <NameAndInterval form={form} />
        <TextField
          label="Tick prompt"
          mono
          rows={4}
          placeholder={`For example: ${base.prompt}`}
          {...bind(form, 'prompt')}
        />
        <CommandField name="check" form={form} where={agent.place} offer={facts?.check} />
        <StartFrom agent={agent} />
        <details open={agent.showsMore} onToggle={(event) => choose({ showsMore: event.currentTarget.open })}>
          <summary className="w-fit rounded-sm text-muted select-none hover:text-ink">
            Conversation, limits and environment
          </summary>
          <div className="space-y-5 pt-4">
            <GroupFields form={form} group="conversation" />
            <MoreCheckFields form={form} where={agent.place} isInWorktree={base.worktree !== false} />
            <Section title="Limits" hint={LIMITS_HINT}>
              <GroupFields form={form} group="limits" />
            </Section>
            <EnvironmentFields form={form} />
          </div>
        </details>
      </div>
    </Dialog>
  );
}

function Blanks({ agent: { templateId, answers, answer, place } }: { agent: NewAgent }): ReactElement {
  const { blanks }: Template = TEMPLATES[templateId];
  return (
    <div className="grid auto-cols-fr grid-flow-col gap-4 empty:hidden">
      {blanks.map(({ label, hint, sample }) => {
        const field = {
          label,
          hint,
          value: answers[sample] ?? sample,
          onChange: (text: string) => answer(sample, text),
        };
        return sample === TEST_COMMAND_SAMPLE ? (
          <TestedField key={label} where={place} {...field} />
        ) : (
          <TextField key={label} mono {...field} />
        );
      })}
    </div>
  );
}

function StartFrom({ agent: { facts, sessionId, choose } }: { agent: NewAgent }): ReactElement | null {
  const today = useToday();
  if (!facts?.transcripts.length) return null;
  const earlier = facts.transcripts.map(({ sessionId: value, title, changedAt }) => ({
    value,
    label: `${title} · ${formatMoment(changedAt, today)}`,
  }));
  return (
    <SelectField
      label="Start from"
      hint="It can go on from a copy of one of your Claude Code conversations here. The original is not changed."
      value={sessionId}
      options={[{ value: '', label: 'A new conversation' }, ...earlier]}
      onChange={(chosen) => choose({ sessionId: chosen })}
    />
  );
}
