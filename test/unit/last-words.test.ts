import { expect, test } from 'vitest';
import { recordDeath } from '../../electron/core/agent/lifecycle/restart-policy.ts';
import { INITIAL_STATE } from '../../electron/core/agent/lifecycle/state.ts';
import { Secrets } from '../../electron/core/journal/secrets/secrets.ts';
import { MASK } from '../../shared/mcp/secrets.ts';

test('a secret that the cut of what a dead child last printed goes through can still be masked', () => {
  const secrets = new Secrets();
  secrets.add(['FAKE-Kp2Vw8Rn5Yb3Hc6Jd1Fg0Ae']);
  const draft = { state: { ...INITIAL_STATE }, world: { now: 0, random: 0 }, effects: [] };
  recordDeath(draft, 'exit 1', `FAKE-Kp2Vw8Rn5Yb3Hc6Jd1Fg0Ae ${'x'.repeat(380)}`);
  expect(secrets.hide(draft.effects[0].text)).toContain(`…${MASK} xxx`);
});
