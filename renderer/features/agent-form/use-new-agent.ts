import { useState } from 'react';
import { create as createStore } from 'zustand';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import {
  fillTemplate,
  type Template,
  type TemplateId,
  TEMPLATES,
  TEST_COMMAND_SAMPLE,
} from '../../../shared/agent/templates.ts';
import type { TestPlace } from '../../../shared/api/checks.ts';
import type { FolderFacts } from '../../../shared/api/folder.ts';
import type { Problem } from '../../../shared/problem.ts';
import { PACKAGE_HOSTS } from '../../../shared/sandbox/hosts.ts';
import { rulesOf as sandboxRulesOf, withOpening, withoutOpening } from '../../../shared/sandbox/rules.ts';
import { attempt, call } from '../../state/api.ts';
import { closeNewAgent, openAgent } from '../../state/navigation.ts';
import { useTemplateId } from '../../state/new-agent.ts';
import { useQuery } from '../../state/query.ts';
import { asksBeforeFirstStart } from '../../state/trust.ts';
import { focusFirstError } from '../forms/schema-fields.tsx';
import type { Form } from './agent-fields.tsx';
import { type FormErrors, type FormValues, readEdits, valuesOf } from './form-values.ts';
import { rulesOf, type Scope } from './scope-field.tsx';

/** What the person has chosen besides the fields of the form. */
interface Choices {
  answers: Record<string, string>;
  scope: Scope;
  /** Whether its commands reach the package managers' hosts. Until it is chosen, the template decides. */
  reachesPackages?: boolean;
  /** The conversation to fork, or empty. */
  sessionId: string;
  showsMore: boolean;
}

export interface NewAgent extends Choices {
  templateId: TemplateId;
  reachesPackages: boolean;
  /** The template's agent, before the form's edits. */
  base: AgentDefinition;
  form: Form;
  facts: FolderFacts | undefined;
  /** Where to test a command. Null until there is a folder. */
  place: TestPlace | null;
  problem: Problem | null;
  /** Null while nothing has been typed. */
  startOver: (() => void) | null;
  /** Fills in one of the template's blanks. */
  answer: (sample: string, text: string) => void;
  choose: (choices: Partial<Choices>) => void;
  create: (thenStart: boolean) => Promise<void>;
}

const BASIC_FIELDS = new Set(['folder', 'name', 'every', 'prompt', 'check.command']);

/** Outlasts the dialog, so that a stray Escape does not cost a prompt. */
const useTyped = createStore<FormValues>(() => ({}));

const forgetTyped = (): void => useTyped.setState({}, true);

/** What was typed stays when the template changes. */
export function useNewAgent(): NewAgent {
  const templateId = useTemplateId();
  const typed = useTyped();
  const [errors, setErrors] = useState<FormErrors>({});
  const [problem, setProblem] = useState<Problem | null>(null);
  const [choices, setChoices] = useState<Choices>({ answers: {}, scope: 'template', sessionId: '', showsMore: false });
  const facts = useQuery('folder.inspect', { folder: typed.folder ?? '' }).value;

  const answers = { ...(facts?.check && { [TEST_COMMAND_SAMPLE]: facts.check }), ...choices.answers };
  const filled = fillTemplate(TEMPLATES[templateId], answers);
  const base = filled.ok ? filled.value : sampleOf(TEMPLATES[templateId]);
  const reachesPackages = choices.reachesPackages ?? listsPackageHost(base);
  const change = reachesPackages ? withOpening : withoutOpening;
  const sandbox = change(base.sandbox, { list: 'hosts', values: PACKAGE_HOSTS });
  const edits = {
    folder: '',
    name: typed.folder?.split(/[\\/]/).findLast(Boolean) ?? '',
    ...(templateId === 'blank' && { prompt: '' }),
    ...typed,
  };

  function answer(sample: string, text: string): void {
    choose({ answers: { ...choices.answers, [sample]: text } });
  }

  function choose(changes: Partial<Choices>): void {
    setChoices((before) => ({ ...before, ...changes }));
  }

  const form: Form = {
    values: { ...valuesOf(base), ...edits },
    errors,
    edit(name, value) {
      useTyped.setState({ [name]: value });
      setErrors((before) => ({ ...before, [name]: undefined, ...(name === 'folder' && { name: undefined }) }));
      if (name === 'folder') choose({ sessionId: '' });
    },
  };

  async function create(thenStart: boolean): Promise<void> {
    setProblem(filled.ok ? null : filled.problem);
    const reading = readEdits({ ...base, sandbox, tools: rulesOf(choices.scope, base.tools) }, edits);
    if ('errors' in reading) {
      setErrors(reading.errors);
      if (Object.keys(reading.errors).some((name) => !BASIC_FIELDS.has(name))) choose({ showsMore: true });
      focusFirstError();
    } else if (filled.ok) {
      setProblem(await submit(reading.definition, choices.sessionId, thenStart));
    }
  }

  const startOver = Object.keys(typed).length > 0 ? forgetTyped : null;
  const placed = readEdits(
    { ...base, sandbox },
    { folder: edits.folder, name: '-', env: typed.env, envFile: typed.envFile },
  );
  const place = facts && 'definition' in placed ? placeOf(placed.definition) : null;
  return {
    ...choices,
    answers,
    place,
    reachesPackages,
    templateId,
    base,
    form,
    facts,
    problem,
    startOver,
    answer,
    choose,
    create,
  };
}

function placeOf({ folder, sandbox, env, envFile }: AgentDefinition): TestPlace {
  return { folder, sandbox, env, envFile };
}

function listsPackageHost({ sandbox }: AgentDefinition): boolean {
  return sandboxRulesOf(sandbox)?.hosts.some((host) => PACKAGE_HOSTS.includes(host)) ?? false;
}

function sampleOf(template: Template): AgentDefinition {
  const sample = fillTemplate(template, {});
  if (!sample.ok) throw new Error(sample.problem.cause);
  return sample.value;
}

async function submit(definition: AgentDefinition, sessionId: string, thenStart: boolean): Promise<Problem | null> {
  const created = await (sessionId === ''
    ? call('agents.create', definition)
    : call('agents.fork', { definition, sessionId }));
  if (!created.ok) return created.problem;
  const agentId = created.value.id;
  closeNewAgent();
  forgetTyped();
  openAgent(agentId);
  if (thenStart && !(await asksBeforeFirstStart(agentId))) await attempt('agents.act', { agentId, action: 'resume' });
  return null;
}
