import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { AgentDriver } from '../interfaces/driver.ts';
import type { Workplace } from '../interfaces/workplace.ts';
import type { Journal } from '../journal/journal.ts';
import { ServerFile } from '../mcp/server-file.ts';
import { Servers } from '../mcp/servers.ts';
import { approvedServers } from '../trust/approved-servers.ts';
import { SettingsGuard } from '../trust/settings-guard.ts';
import { Trust } from '../trust/trust.ts';
import type { Runner } from './runner.ts';
import type { AgentNeeds } from './running-agent.ts';

interface ScopeNeeds extends Pick<AgentNeeds, 'store' | 'dataFolder' | 'spawner' | 'attended' | 'redefine'> {
  journal: Journal;
  configuration: AgentDriver['configuration'];
  definition: () => AgentDefinition;
  environment: Workplace['environment'];
  runner: Pick<Runner, 'state' | 'dispatch' | 'lookAgain' | 'isOn'>;
  childPid: () => number | undefined;
}

interface Scope {
  trust: Trust;
  guard: SettingsGuard;
  servers: Servers;
  serverFile: ServerFile;
}

/** Joins what a person has approved in the agent's folder to the servers that follow from it. */
export function buildScope(needs: ScopeNeeds): Scope {
  const { store, journal, dataFolder, spawner, configuration, attended, definition, redefine } = needs;
  const { environment, runner, childPid } = needs;
  const { dispatch, lookAgain: onChange, isOn } = runner;
  const trust: Trust = new Trust({
    store,
    journal,
    configuration,
    attended,
    definition,
    redefine,
    isOn,
    hasChild: () => runner.state.child.phase !== 'none',
    onChange: () => {
      guard.trustChanged();
      servers.update();
      // Its status names what waits for a review.
      if (isOn()) onChange();
    },
  });
  const guard = new SettingsGuard({
    trust,
    configuration,
    journal,
    prompt: () => definition().prompt,
    childPid,
    onStartable: () => {
      const { child, ownHold } = runner.state;
      if (child.phase === 'none' && ownHold?.offer) dispatch({ type: 'child-outdated', why: 'its folder changed' });
    },
  });
  const approved = approvedServers(trust, guard, configuration);
  const servers: Servers = new Servers({
    store,
    journal,
    dataFolder,
    approved,
    environment,
    definition,
    mayReloadSettings: () => guard.mayReload(),
    isInTurn: () => runner.state.turn !== null,
    onChange,
  });
  const serverFile = new ServerFile({
    store,
    journal,
    dataFolder,
    spawner,
    servers,
    approved,
    environment,
    definition,
    isStarting: () => runner.state.child.phase === 'starting',
  });
  return { trust, guard, servers, serverFile };
}
