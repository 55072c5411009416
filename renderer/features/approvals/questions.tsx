import { type ReactElement, type ReactNode, useId } from 'react';
import type { Approval, Question } from '../../../shared/approval.ts';
import { attempt } from '../../state/api.ts';
import { useDraft } from '../../state/drafts.ts';
import { Button } from '../../ui/button.tsx';

interface Choice {
  labels: string[];
  ownWords: string;
}

const NO_CHOICE: Choice = { labels: [], ownWords: '' };

interface QuestionsProps {
  approval: Approval;
  questions: Question[];
  deadline: ReactNode;
}

/** A half-written answer is a draft, since the timeline drops a row that is scrolled out of sight. */
export function Questions({ approval: { id, agentId, expired }, questions, deadline }: QuestionsProps): ReactElement {
  const [draft, setDraft] = useDraft(agentId, `answer/${id}`);
  const choices = draft === null ? questions.map(() => NO_CHOICE) : (JSON.parse(draft) as Choice[]);
  const answers = choices.map(({ labels, ownWords }) => [...labels, ownWords.trim()].filter(Boolean).join(', '));

  async function send(allow: boolean): Promise<void> {
    const byQuestion = Object.fromEntries(questions.map(({ question }, index) => [question, answers[index] ?? '']));
    const sent = await attempt('approvals.answer', { id, allow, answers: allow ? byQuestion : undefined });
    if (sent.ok) setDraft(null);
  }

  return (
    <form
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        void send(true);
      }}
    >
      {questions.map((question, index) => (
        <OneQuestion
          key={index}
          question={question}
          hasKeys={questions.length === 1}
          choice={choices[index] ?? NO_CHOICE}
          onChange={(choice) => {
            setDraft(JSON.stringify(choices.with(index, choice)));
          }}
        />
      ))}
      <div className="flex flex-wrap items-center gap-2">
        <Button type="submit" variant="primary" data-key="a" disabled={answers.includes('')}>
          Send answer
        </Button>
        <Button className="mr-auto" data-key="d" onClick={() => send(false)}>
          {expired ? 'Dismiss' : 'Decline'}
        </Button>
        {deadline}
      </div>
    </form>
  );
}

function OneQuestion(props: {
  question: Question;
  hasKeys: boolean;
  choice: Choice;
  onChange: (choice: Choice) => void;
}): ReactElement {
  const { question, options, multiSelect } = props.question;
  const { hasKeys, choice, onChange } = props;
  const group = useId();

  function pick(label: string, isPicked: boolean): void {
    const others = choice.labels.filter((other) => other !== label);
    if (multiSelect) onChange({ ...choice, labels: isPicked ? [...others, label] : others });
    else onChange({ labels: [label], ownWords: '' });
  }

  return (
    <fieldset className="min-w-0 space-y-1.5 wrap-anywhere">
      <legend>{question}</legend>
      {options.map(({ label, description }, index) => (
        <label key={index} data-key={hasKeys ? index + 1 : undefined} className="flex w-fit items-start gap-2">
          <input
            type={multiSelect ? 'checkbox' : 'radio'}
            name={group}
            className="mt-0.75 size-3.5 shrink-0 accent-accent"
            checked={choice.labels.includes(label)}
            onChange={(event) => {
              pick(label, event.target.checked);
            }}
          />
          <span>
            <span className="mr-1 font-medium">{label}</span> <span className="text-muted">{description}</span>
          </span>
        </label>
      ))}
      <input
        aria-label="Your own answer"
        placeholder="Or answer in your own words"
        className="h-7.5 control max-w-140"
        value={choice.ownWords}
        onChange={(event) => {
          onChange({ labels: multiSelect ? choice.labels : [], ownWords: event.target.value });
        }}
      />
    </fieldset>
  );
}
