import type { FaultCode } from '../../interfaces/child-messages.ts';

/** What tells faults apart. */
export interface FaultSigns {
  terminalReason?: string | null;
  /** Of the synthetic `assistant` event before the result, or of an `api_retry`. */
  error?: string | null;
  apiError?: string | null;
  apiErrorCode?: string | null;
  httpStatus?: number | null;
  message?: string | null;
}

/** By `error`, `api_error` or `api_error_code`. Each says more than its HTTP status does. */
const BY_EXACT_CAUSE: Partial<Record<string, FaultCode>> = {
  usage_limit_reached: 'usage-limit',
  billing_error: 'no-credit',
  oauth_org_not_allowed: 'login-not-allowed',
  account_on_hold: 'account-on-hold',
  verification_required: 'verification-required',
  cloud_credential_error: 'cloud-credentials',
  provider_credentials: 'cloud-credentials',
  org_disabled_credential: 'signed-out',
  api_key_auth_disabled: 'signed-out',
  tool_history_mismatch: 'request-rejected',
  request_too_large: 'request-rejected',
  autocompact_thrashing: 'prompt-too-long',
};

const BY_ERROR: Partial<Record<string, FaultCode>> = {
  authentication_failed: 'signed-out',
  rate_limit: 'rate-limit',
  server_error: 'api-unavailable',
  overloaded: 'api-unavailable',
  model_not_found: 'unknown-model',
};

const REFUSED_STATUSES = [400, 413, 422];

/** The API begins its complaint with the path of the field at fault. No other wording is ever read. */
const FIELD_OF_THE_HISTORY = /^API Error: \d+ messages[.:]/;

export function faultCodeOf(signs: FaultSigns): FaultCode {
  const { terminalReason, error, apiError, apiErrorCode, httpStatus, message } = signs;
  if (terminalReason?.startsWith('aborted')) return 'aborted';
  if (terminalReason === 'prompt_too_long') return 'prompt-too-long';
  const exact = [apiError, apiErrorCode, error].map((cause) => BY_EXACT_CAUSE[cause ?? '']).find(Boolean);
  if (exact !== undefined) return exact;
  // The CLI calls this a failed login, but a proxy or a dropped VPN gives it too, and that passes.
  if (httpStatus === 403) return 'forbidden';
  const general = BY_ERROR[error ?? ''];
  if (general !== undefined) return general;
  if (terminalReason === 'image_error' || FIELD_OF_THE_HISTORY.test(message ?? '')) return 'request-rejected';
  return REFUSED_STATUSES.includes(httpStatus ?? 0) ? 'request-refused' : 'error';
}
