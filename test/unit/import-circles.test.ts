import { expect, test } from 'vitest';
import { lintFiles } from '../support/lint-files.ts';

test('the linter names each import circle, whichever kind of import closes it, and nothing else', async () => {
  const findings = await lintFiles({
    'shared/types-a.ts': "import type { B } from './types-b.ts'; export type A = B[];",
    'shared/types-b.ts': "export type B = import('./types-a.ts').A[];",
    'electron/cli/itself.ts': "import './itself.ts';",
    'renderer/page.tsx': "export const page = <p onClick={() => import('./parts/all.ts')}>It's here</p>;",
    'renderer/parts/all.ts': "export * from './one.ts';",
    'renderer/parts/one.ts': "export { page } from '../page.tsx';",

    'renderer/leads-to-a-circle.ts': "import './page.tsx';",
    'shared/diamond-top.ts': "import './diamond-side.ts'; import './diamond-bottom.ts';",
    'shared/diamond-side.ts': "import './diamond-bottom.ts';",
    'shared/diamond-bottom.ts': "// import './diamond-top.ts';\nexport const bottom = 1;",
  });

  const circles = findings.filter(({ rule }) => rule.includes('no-circle'));
  expect(circles.map(({ message }) => message.split(': ')[1]).sort()).toEqual([
    'electron/cli/itself.ts → electron/cli/itself.ts',
    'renderer/page.tsx → renderer/parts/all.ts → renderer/parts/one.ts → renderer/page.tsx',
    'renderer/parts/all.ts → renderer/parts/one.ts → renderer/page.tsx → renderer/parts/all.ts',
    'renderer/parts/one.ts → renderer/page.tsx → renderer/parts/all.ts → renderer/parts/one.ts',
    'shared/types-a.ts → shared/types-b.ts → shared/types-a.ts',
    'shared/types-b.ts → shared/types-a.ts → shared/types-b.ts',
  ]);
});
