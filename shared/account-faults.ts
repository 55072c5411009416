/**
 * Faults of the account, with their remedies. They say nothing about the tick or its conversation, and any of them may
 * pass by itself, so the agent is held and one tick is tried now and then. A refused request costs nothing.
 */
export const ACCOUNT_REMEDIES = {
  'signed-out': 'Run `claude` and sign in with /login, or correct the API key.',
  'no-credit': 'Add credit to the account, or use another.',
  'login-not-allowed': 'Renew the plan, ask your administrator to allow Claude Code, or use an API key.',
  'account-on-hold': 'Open your account in a browser to see why it is on hold, or use another.',
  'verification-required': 'Complete the verification that the account asks for.',
  'cloud-credentials': 'Sign in to your cloud provider again, as with `aws sso login` or `gcloud auth login`.',
  'request-refused': "Check the account's limits and the agent's model. The conversation is kept.",
};

export type AccountFault = keyof typeof ACCOUNT_REMEDIES;

export function isAccountFault(code: string | null): code is AccountFault {
  return code !== null && Object.hasOwn(ACCOUNT_REMEDIES, code);
}
