import { z } from 'zod';

/** A method's parameters are checked at run time. Its answer comes from our own core, so a type is enough. */
export interface Method<Params extends z.ZodType, Answer> {
  params: Params;
  answer?: Answer;
}

export function answering<Answer>(): <Params extends z.ZodType>(params: Params) => Method<Params, Answer> {
  return (params) => ({ params });
}

export const noParams = z.strictObject({});
export const agentParams = z.strictObject({ agentId: z.int() });
/** For what waits for a turn to end. With `whileConnected` it is withdrawn if its client goes first, as on Ctrl-C. */
export const waitingParams = agentParams.extend({ whileConnected: z.boolean().optional() });
