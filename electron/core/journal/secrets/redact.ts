import { hideInNode } from '../../../../shared/mcp/hide-in-json.ts';
import { MIN_SECRET_LENGTH, secretMasker } from '../../../../shared/mcp/secrets.ts';

/** These say what kind of event a line is. A password that happens to be `result` must not change that. */
const STRUCTURAL_KEYS = new Set(['type', 'subtype']);

/** Hides each secret in plain text, or in a line of JSON, which stays valid. */
export function createRedactor(secrets: string[]): (text: string) => string {
  const forms = spellingsOf(secrets);
  const formsInJson = [...new Set([...forms, ...forms.map(escapeJson)])];
  const hide = secretMasker(forms);

  const hideInValue = (key: string, value: unknown): unknown => {
    const isStructural = STRUCTURAL_KEYS.has(key) && typeof value === 'string' && /^[a-z_]+$/.test(value);
    return isStructural ? value : hideInNode(value, hide);
  };

  return (text) => {
    if (!formsInJson.some((form) => text.includes(form))) return text;
    if (!text.startsWith('{')) return hide(text);
    try {
      return JSON.stringify(JSON.parse(text, hideInValue));
    } catch {
      return hide(text);
    }
  };
}

/** As each is written in plain text, in JSON and in a URL. */
export function spellingsOf(secrets: string[]): string[] {
  const spellings = secrets
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [secret, escapeJson(secret), encodeURIComponent(secret.toWellFormed())]);
  return [...new Set(spellings)];
}

function escapeJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
