import { ratioAtMost, type Row } from '../finding.ts';
import { elapsedMs, interleave } from '../interleave.ts';
import { withRig } from './rig.ts';

export const restart: Row = ({ quick }) =>
  withRig(async ({ bare, pushed, startResumed }) => {
    const agent = await startResumed();
    const { sessionId } = await agent.status();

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
          const ms = await elapsedMs(async () => (pipe = await bare.warm({ confined: true })));
          await pipe.end();
          return ms;
        },
      },
      { rounds: quick ? 3 : 9 },
    );
    const baseline = { name: 'Bare spawn with its own sandbox, until its servers connect', samples: samples.spawn };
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
