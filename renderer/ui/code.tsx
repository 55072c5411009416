import { lazy, memo, Suspense } from 'react';

const Highlight = lazy(async () => ({ default: (await import('./highlight.tsx')).Highlight }));

/** Plain until the grammars have loaded. `language` is a name or a file extension. */
export const Code = memo(function Code({ code, language }: { code: string; language: string }) {
  return (
    <Suspense fallback={code}>
      <Highlight code={code} language={language} />
    </Suspense>
  );
});
