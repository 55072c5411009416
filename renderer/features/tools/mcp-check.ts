import { useEffect, useState } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import type { McpCheck } from '../../../shared/api/scope.ts';
import type { McpFile } from '../../../shared/mcp/parse-file.ts';
import { call } from '../../state/api.ts';

/** The core looks for commands on disk, which is not worth doing for each key of a word. */
const TYPING_PAUSE_MS = 150;

export interface FileCheck extends McpCheck {
  /** False while the diagnostics are those of a moment ago. They stay listed, so that the list does not flicker. */
  isCurrent: boolean;
}

/** What is wrong with the text, for this agent's variables and commands. */
export function useMcpCheck(agent: Agent, { text, diagnostics, fatal }: McpFile): FileCheck {
  const [answer, setAnswer] = useState<{ text: string; check: McpCheck | null }>();

  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(() => {
      void call('mcp.check', { agentId: agent.id, text }).then((result) => {
        if (isWanted) setAnswer({ text, check: result.ok ? result.value : null });
      });
    }, TYPING_PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [agent, text]);

  if (text === '') return { diagnostics: [], envFileOffer: null, isCurrent: true };
  if (fatal || !answer?.check) return { diagnostics, envFileOffer: null, isCurrent: true };
  return { ...answer.check, isCurrent: answer.text === text };
}
