import { onTestFinished } from 'vitest';
import { createSandbox } from './create-sandbox.ts';

/** A sandbox for the running Vitest test. It is removed after the clean-ups that the test registers later. */
export async function sandbox(...options: Parameters<typeof createSandbox>) {
  const box = await createSandbox(...options);
  onTestFinished(box.dispose);
  return box;
}
