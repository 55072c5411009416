import { expect, test } from 'vitest';
import { maskText } from '../../../shared/mcp/masking.ts';

test("another client's placeholder is shown, and a secret beside it is not", () => {
  const headers = { Authorization: 'Bearer ${input:api-token}' };
  const text = JSON.stringify({ env: { API_KEY: '${input:api-key}', TOKEN: '${env:MY_TOKEN}' }, headers });
  expect(maskText(text)).toBe(text);
  expect(maskText('{"env":{"TOKEN":"${input:x}hunter2-hunter2"}}')).not.toContain('hunter2');
});
