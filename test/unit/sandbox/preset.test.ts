import { expect, test } from 'vitest';
import { HostVetter } from '../../../electron/core/permissions/host-vetter.ts';
import { Requests } from '../../../electron/core/permissions/requests.ts';
import { definitionSchema } from '../../../shared/agent/definition.ts';
import { PACKAGE_HOSTS } from '../../../shared/sandbox/hosts.ts';
import { emptyLedger } from '../../support/ledger.ts';

test("a package manager's host offers the preset, which answers the other waiting ones too", async () => {
  const { database, writes, addAgent } = emptyLedger();
  let agent = definitionSchema.parse({ name: 'agent', folder: '/', prompt: 'Tick.' });
  const definition = () => agent;
  const requests = new Requests({
    store: { database, writes, agentId: addAgent('agent') },
    journal: { shown: (value) => value },
    definition,
    redefine(changes) {
      agent = { ...agent, ...changes };
      hosts.rulesChanged();
      return { ok: true };
    },
    onChange: () => undefined,
  });
  const hosts = new HostVetter({
    requests,
    definition,
    runningCommand: () => undefined,
    entryIdOf: () => 1,
    record: () => undefined,
  });
  const answers = ['pypi.org', 'files.pythonhosted.org', 'example.com'].map((host) =>
    hosts.vet({ id: host, host }, new AbortController().signal),
  );
  const [first, , other] = requests.list();
  expect([first.host.preset, other.host.preset]).toEqual([PACKAGE_HOSTS, null]);

  expect(requests.answer(other, { allow: true, preset: true }).problem.code).toBe('bad-answer');
  requests.answer(first, { allow: true, preset: true });
  requests.answer(other, { allow: false });

  expect((await Promise.all(answers)).map(({ allow }) => allow)).toEqual([true, true, false]);
  expect(agent.sandbox.hosts).toEqual(PACKAGE_HOSTS);
});
