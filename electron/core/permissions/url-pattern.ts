import { unescape } from 'node:querystring';
import { matchesWildcard } from '../../../shared/scope/wildcard.ts';

const URL_PATTERN = /^(?:domain:\s*)?(?:([a-z]+:)\/\/)?([^/]+)(\/.*)?$/i;

/** `domain:*.example.com` or `https://example.com/docs/*`. The host is matched apart, so a path cannot pose as one. */
export function matchesUrl(pattern: string, url: URL): boolean {
  const [, protocol, host, path] = URL_PATTERN.exec(pattern) ?? [];
  if (host === undefined || (protocol !== undefined && protocol.toLowerCase() !== url.protocol)) return false;
  const actualHost = /:\d+$/.test(host) ? url.host : url.hostname.replace(/\.$/, '');
  return (
    matchesWildcard(host.toLowerCase(), actualHost) &&
    (path === undefined || matchesWildcard(path, url.pathname + url.search))
  );
}

/** For a rule that forbids. Claude Code turns `http` into `https`, and a server reads `%61` as `a`. */
export function mayMeanUrl(pattern: string, url: URL): boolean {
  const plain = new URL(url);
  plain.pathname = unescape(url.pathname).replace(/\/{2,}/g, '/');
  const bare = new URL(plain);
  bare.search = '';
  return [url, plain, bare].some((form) => matchesUrl(pattern.replace(/^https?:\/\//i, ''), form));
}
