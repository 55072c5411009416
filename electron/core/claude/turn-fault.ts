/** The `reasonCode` of a tick that the CLI reported as an error. */
export type FaultCode =
  | 'aborted'
  | 'signed-out'
  | 'no-credit'
  | 'usage-limit'
  | 'rate-limit'
  | 'api-unavailable'
  | 'prompt-too-long'
  | 'request-rejected'
  | 'forbidden'
  | 'no-model-call'
  | 'unknown-model'
  | 'error';

export interface TurnFault {
  code: FaultCode;
  message: string;
}

/** The structured fields that tell faults apart. The wording of a message never does. */
export interface FaultSigns {
  terminalReason?: string | null;
  /** Of the synthetic `assistant` event before the result, or of an `api_retry`. */
  error?: string | null;
  apiError?: string | null;
  httpStatus?: number | null;
}

const BY_ERROR: Partial<Record<string, FaultCode>> = {
  authentication_failed: 'signed-out',
  billing_error: 'no-credit',
  rate_limit: 'rate-limit',
  server_error: 'api-unavailable',
  overloaded: 'api-unavailable',
  model_not_found: 'unknown-model',
  invalid_request: 'request-rejected',
};

const REJECTED_REQUEST_STATUSES = [400, 413, 422];

export function faultCodeOf({ terminalReason, error, apiError, httpStatus }: FaultSigns): FaultCode {
  if (terminalReason?.startsWith('aborted')) return 'aborted';
  if (terminalReason === 'prompt_too_long') return 'prompt-too-long';
  if (apiError === 'usage_limit_reached') return 'usage-limit';
  // The CLI calls this a failed login, but a proxy or a dropped VPN gives it too, and that passes.
  if (httpStatus === 403) return 'forbidden';
  return BY_ERROR[error ?? ''] ?? (REJECTED_REQUEST_STATUSES.includes(httpStatus ?? 0) ? 'request-rejected' : 'error');
}
