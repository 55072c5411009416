import { create } from 'zustand';
import type { TrustReview } from '../../shared/scope/trust-review.ts';
import { attempt, call } from './api.ts';
import { toast } from './toasts.ts';

export interface TrustQuestion {
  agentId: number;
  review: TrustReview;
  /** The person was starting the agent, so a yes starts it. */
  thenStart: boolean;
}

export const useTrustQuestion = create<{ question: TrustQuestion | null }>(() => ({ question: null }));

/** Call before a Resume. True where the person is being asked instead; their yes then starts the agent. */
export async function asksBeforeFirstStart(agentId: number): Promise<boolean> {
  const review = await call('trust.review', { agentId });
  // The core holds an agent that lacks a yes, so a review that cannot be had lets nothing run.
  if (!review.ok || !review.value?.isFirst) return false;
  useTrustQuestion.setState({ question: { agentId, review: review.value, thenStart: true } });
  return true;
}

/** Shows what waits for a yes in the agent's folder. */
export async function reviewTrust(agentId: number, thenStart = false): Promise<void> {
  const review = await attempt('trust.review', { agentId });
  if (!review.ok) return;
  if (review.value === null) toast('Nothing waits for a review');
  useTrustQuestion.setState({ question: review.value && { agentId, review: review.value, thenStart } });
}

export function closeTrustQuestion(): void {
  useTrustQuestion.setState({ question: null });
}
