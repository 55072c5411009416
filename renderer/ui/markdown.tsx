import { memo, type ReactElement, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { cutText } from '../../shared/timeline/cut-text.ts';
import { markdownBlocks } from '../../shared/timeline/markdown-blocks.ts';
import { desktop } from '../state/api.ts';
import { Code } from './code.tsx';
import { ErrorBoundary } from './error-boundary.tsx';
import { ShowMore, useShownCount } from './show-more.tsx';

const FIRST_LINES = 60;
const PLUGINS = [remarkGfm];

const COMPONENTS: Components = {
  a: ({ href, children }) => <Link url={href}>{children}</Link>,
  // Loading an image would tell its host whatever the agent had put in the address.
  img: ({ src, alt = '' }) => <Link url={src}>[image{alt && `: ${alt}`}]</Link>,
  input: ({ checked }) => <input type="checkbox" disabled checked={checked} aria-label={checked ? 'Done' : 'To do'} />,
  code: ({ className = '', children }) => {
    const language = /language-(\S+)/.exec(className)?.[1];
    return (
      <code>{language && typeof children === 'string' ? <Code code={children} language={language} /> : children}</code>
    );
  },
};

/** For text from an agent. HTML in it stays text. */
export const Markdown = memo(function Markdown({ text, isGrowing = false }: { text: string; isGrowing?: boolean }) {
  const [maxLines, showMore] = useShownCount(FIRST_LINES);
  const { shown, linesLeft } = cutText(text, maxLines);
  return (
    <div className="markdown">
      <ErrorBoundary fallback={<pre>{shown}</pre>}>
        {(isGrowing ? markdownBlocks(shown) : [shown]).map((block, index) => (
          <Block key={index} text={block} />
        ))}
      </ErrorBoundary>
      <ShowMore left={linesLeft} noun="line" className="-ml-2" onClick={showMore} />
    </div>
  );
});

const Block = memo(function Block({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
});

function Link({ url = '', children }: { url?: string; children: ReactNode }): ReactElement {
  if (!/^https?:\/\//i.test(url)) return <span>{children}</span>;
  const host = URL.parse(url)?.host;
  return (
    <>
      <a
        href={url}
        title={url}
        className="text-accent underline underline-offset-2"
        onClick={(event) => {
          event.preventDefault();
          void desktop('link.open', { url });
        }}
      >
        {children}
      </a>
      {/* A link's words may be anything, another address included. */}
      {children !== url && <span className="text-sm text-muted"> ({host})</span>}
    </>
  );
}
