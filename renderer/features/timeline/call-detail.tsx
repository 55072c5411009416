import { Circle, CircleCheck, CircleDot } from 'lucide-react';
import { Fragment, type ReactElement, useMemo } from 'react';
import type { EventOf } from '../../../shared/events.ts';
import { asText, withinFolder } from '../../../shared/timeline/describe-call.ts';
import type { RowOf } from '../../../shared/timeline/rows.ts';
import type { Task } from '../../../shared/timeline/tasks.ts';
import { tellingPart } from '../../../shared/timeline/telling-part.ts';
import { Diff } from '../../ui/diff.tsx';
import { Output } from '../../ui/output.tsx';

const PREVIEW_LINES = 4;
const UNDER_NAME = 'pr-3.5 pb-2 pl-9';

/** What a closed call still shows: its diff, images or task list, and the gist of a command's output or an error. */
export function CallPreview({ row, folder }: { row: RowOf<'call'>; folder: string }): ReactElement {
  const { call, result, decision } = row;
  const text = useMemo(
    () => withinFolder(decision?.type === 'denied' ? decision.reason : previewOf(call.tool, result), folder),
    [call.tool, result, decision, folder],
  );
  return (
    <>
      {text.trim() !== '' && (
        <div className={`${UNDER_NAME} text-muted`}>
          <Output text={text} firstLines={PREVIEW_LINES} />
        </div>
      )}
      <Attachments result={result} tasks={row.tasks} />
    </>
  );
}

function previewOf(tool: string, result: EventOf<'tool-result'> | undefined): string {
  if (result === undefined) return '';
  if (tool === 'Bash') return tellingPart(result.text, result.isError, PREVIEW_LINES);
  return result.isError ? result.text : '';
}

/** The whole input and the whole result. */
export function CallDetail({ row }: { row: RowOf<'call'> }): ReactElement {
  const { call, result, task } = row;
  const extension = typeof call.input.file_path === 'string' ? call.input.file_path.split('.').at(-1) : undefined;
  const fields = Object.entries(call.input).map(([name, value]) => ({
    name,
    text: asText(value, 2),
    language: typeof value === 'string' ? inputLanguage(name, extension) : 'json',
  }));
  if (result) {
    const isJson = !result.isError && /^\s*[[{]\s*["{\]]/.test(result.text);
    const language = call.tool === 'Read' && !result.isError ? extension : isJson ? 'json' : undefined;
    fields.push({ name: result.isError ? '→ error' : '→ result', text: result.text || '(no text)', language });
  }
  if (task?.text) fields.push({ name: `→ ${task.status}`, text: task.text, language: undefined });
  return (
    <>
      <dl className={`${UNDER_NAME} grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-0.5 empty:hidden`}>
        {fields.map(({ name, text, language }) => (
          <Fragment key={name}>
            <dt className="max-w-40 min-w-20 font-mono text-sm wrap-anywhere text-muted">{name}</dt>
            <dd>
              <Output text={text} language={language} />
            </dd>
          </Fragment>
        ))}
      </dl>
      <Attachments result={result} tasks={row.tasks} />
    </>
  );
}

function inputLanguage(field: string, extension: string | undefined): string | undefined {
  if (field === 'command') return 'bash';
  return ['content', 'old_string', 'new_string'].includes(field) ? extension : undefined;
}

export function Attachments({ result, tasks }: { result?: EventOf<'tool-result'>; tasks?: Task[] }): ReactElement {
  return (
    <>
      {tasks && (
        <ul aria-label="Tasks" className={UNDER_NAME}>
          {tasks.map((task, index) => (
            <TaskLine key={index} task={task} />
          ))}
        </ul>
      )}
      {result?.images?.map(({ mediaType, base64 }, index) => (
        <div key={index} className={UNDER_NAME}>
          <img
            alt="Returned by the tool"
            src={`data:${mediaType};base64,${base64}`}
            className="max-h-80 rounded-md border"
          />
        </div>
      ))}
      {result?.edit && <Diff hunks={result.edit.hunks} />}
    </>
  );
}

function TaskLine({ task: { subject, status } }: { task: Task }): ReactElement {
  const isDone = status === 'completed';
  const Icon = isDone ? CircleCheck : status === 'in_progress' ? CircleDot : Circle;
  return (
    <li className={`flex gap-2 wrap-anywhere ${isDone ? 'text-muted line-through' : ''}`}>
      <Icon
        role="img"
        aria-label={isDone ? 'Done' : status === 'in_progress' ? 'In progress' : 'To do'}
        size={13}
        className="mt-[3.5px] shrink-0 text-muted"
      />
      {subject}
    </li>
  );
}
