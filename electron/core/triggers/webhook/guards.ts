import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

/** A web page can reach 127.0.0.1 too, under its own Origin or under a name that it has pointed here. */
export function isFromThisComputer({ host = '', origin }: IncomingHttpHeaders): boolean {
  return LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host}`);
}

export function hasBearer({ authorization = '' }: IncomingHttpHeaders, token: string): boolean {
  return isSameSecret(/^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '', token);
}

/** Whether it is right shows only once the whole body has come. */
export function claimsSignature(headers: IncomingHttpHeaders): boolean {
  return /^sha256=[\da-f]{64}$/.test(String(headers['x-hub-signature-256']));
}

/** GitHub's: an HMAC of the body, with the token as its secret. */
export function hasSignature(headers: IncomingHttpHeaders, body: Buffer, token: string): boolean {
  const expected = `sha256=${createHmac('sha256', token).update(body).digest('hex')}`;
  return isSameSecret(String(headers['x-hub-signature-256']), expected);
}

function isSameSecret(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}
