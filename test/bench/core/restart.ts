import { ratioAtMost, type Row } from '../finding.ts';
import { elapsedMs, interleave } from '../interleave.ts';
import { NO_LIMITS, withRig } from './rig.ts';

export const restart: Row = ({ quick }) =>
  withRig(async ({ app, bare, pushed }) => {
    const agent = await app.start(NO_LIMITS);
    const { sessionId } = await agent.tick();

    const samples = await interleave(
      {
        async tickwork() {
          // A person's Restart forgets earlier deaths, so each kill is a first one.
          const old = await agent.child();
          await agent.act('restart');
          const pid = await agent.child(old);
          return elapsedMs(async () => {
            process.kill(pid, 'SIGKILL');
            const { status } = await pushed(({ status }) => status?.state === 'waiting' && status.pid !== pid);
            if (status.sessionId !== sessionId) throw new Error('It came back in another conversation.');
          });
        },
        async spawn() {
          let pipe;
          const ms = await elapsedMs(async () => (pipe = await bare.warm()));
          await pipe.end();
          return ms;
        },
      },
      { rounds: quick ? 3 : 11 },
    );
    const baseline = { name: 'Bare spawn until its servers connect', samples: samples.spawn };
    return [
      {
        work: 'Child killed → ready again in its conversation',
        unit: 'ms',
        samples: samples.tickwork,
        baseline,
        target: ratioAtMost(1.3),
      },
    ];
  });
