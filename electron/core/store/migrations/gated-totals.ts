export const GATED_TOTALS = `
-- So that one agent's count of gated ticks does not read the totals of every agent.
CREATE INDEX totals_gated ON totals (agent_id, period_start, gated) WHERE gated > 0;
`;
