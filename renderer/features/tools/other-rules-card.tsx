import type { ReactElement } from 'react';
import { Segmented } from '../../ui/segmented.tsx';
import { NewRule, RuleList } from './rule-list.tsx';
import { type Scope, VERDICT_OPTIONS } from './scope.ts';

/** The default, and each rule that no row above shows: wildcards, and tools that no server offers now. */
export function OtherRulesCard({ scope }: { scope: Scope }): ReactElement {
  const listed = new Set(scope.tools.map(({ name }) => name));
  return (
    <section aria-label="Default and wildcards" className="divide-y card">
      <header className="flex items-center gap-2.5 px-3.5 py-2.25">
        <div className="flex flex-1 flex-wrap gap-x-2">
          <h2 className="font-semibold">Default</h2>
          <p className="text-muted">For a tool with no rule, and any that a server adds later</p>
        </div>
        <Segmented
          label="Default"
          value={scope.rules.default}
          options={VERDICT_OPTIONS}
          onChange={(verdict) => void scope.change((rules) => ({ ...rules, default: verdict }))}
        />
      </header>
      <div className="space-y-2 px-3.5 py-2.5">
        <RuleList scope={scope} matches={({ name }) => !listed.has(name)} />
        <NewRule scope={scope} label="New rule" placeholder="A rule for many tools, such as mcp__inbox__read_*" />
      </div>
    </section>
  );
}
