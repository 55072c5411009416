import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { app, protocol, type ProtocolResponse } from 'electron';

const SCHEME = 'tickwork';
const PAGE_FOLDER = path.join(import.meta.dirname, '..', 'renderer');
const DEV_URL = app.isPackaged ? undefined : process.env.TICKWORK_DEV_URL;

export const PAGE_URL = DEV_URL ?? `${SCHEME}://app/`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // CodeMirror and xterm write their own style sheets. With no address allowed, a style can fetch nothing.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.woff2': 'font/woff2',
};

/** Before the app is ready. A scheme of its own gives the page an origin that cannot read files, as `file:` could. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function servePage(): void {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- `handle` loads Node's whole fetch client at each launch
  protocol.registerBufferProtocol(SCHEME, ({ url }, respond) => void readPageFile(url).then(respond));
}

async function readPageFile(url: string): Promise<ProtocolResponse> {
  // The URL parser has resolved every `..`, and nothing is decoded after it, so the path stays inside the folder.
  const { pathname } = new URL(url);
  const file = path.join(PAGE_FOLDER, pathname === '/' ? 'index.html' : pathname);
  const mimeType = MEDIA_TYPES[path.extname(file)];
  const data = mimeType && (await readFile(file).catch(() => null));
  if (!data) return { statusCode: 404, data: Buffer.alloc(0) };
  return { data, mimeType, charset: 'utf-8', headers: { 'Content-Security-Policy': CONTENT_SECURITY_POLICY } };
}

export function isOwnPage(url: string): boolean {
  return url.startsWith(PAGE_URL);
}
