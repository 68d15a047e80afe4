import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';

export interface Reply {
  status?: number;
  headers?: Record<string, string | string[]>;
  body?: string | Uint8Array;
}

/** A string is an HTML page. */
export type Route = string | Reply | ((request: IncomingMessage, response: ServerResponse) => void);

export interface Site {
  /** The origin, with no trailing slash. */
  url: string;
  /** Keyed by path and query. */
  pages: Record<string, Route>;
  /** Files to serve where `pages` has nothing. */
  folder: string | undefined;
  /** Whether to send ETags and answer 304. */
  validators: boolean;
  /** Milliseconds to wait before each answer. */
  latency: number;
  /** For unknown paths; a 404 if absent. */
  fallback?: Route;
  /** In order of arrival. The status is 0 until the answer has begun. */
  log: { path: string; status: number; headers: IncomingHttpHeaders }[];
  close(): Promise<void>;
}

const HTML = 'text/html; charset=utf-8';
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.htm': 'text/html',
  '.xhtml': 'application/xhtml+xml',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.json': 'application/json',
  '.md': 'text/markdown',
  '.txt': 'text/plain',
  '.xml': 'application/xml',
  '.gz': 'application/gzip',
  '.pdf': 'application/pdf',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.gif': 'image/gif',
};

function fileReply(folder: string, target: string): Reply | undefined {
  const path = target.replace(/\?.*/, '');
  const file = join(folder, posix.normalize(percentDecode(path)), path.endsWith('/') ? 'index.html' : '');
  try {
    if (statSync(file).isDirectory()) return { status: 301, headers: { location: `${path}/` } };
    const type = TYPES[extname(file)] ?? 'application/octet-stream';
    return { headers: { 'content-type': type }, body: readFileSync(file) };
  } catch {
    return undefined;
  }
}

function answer(site: Site, request: IncomingMessage, response: ServerResponse) {
  const path = request.url!;
  const route = site.pages[path] ?? (site.folder ? fileReply(site.folder, path) : undefined) ?? site.fallback;
  if (typeof route === 'function') return route(request, response);
  const reply: Reply = typeof route === 'string' ? { body: route } : (route ?? { status: 404, body: 'Not found' });
  const { status = 200, headers = {}, body = '' } = reply;
  response.statusCode = status;
  response.setHeader('content-type', HTML);
  if (site.validators && status === 200) response.setHeader('etag', `"${hash('sha1', body)}"`);
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  const offered = request.headers['if-none-match']?.split(/,\s*/);
  if (site.validators && status === 200 && offered?.includes(String(response.getHeader('etag')))) {
    response.writeHead(304).end();
  } else response.end(body);
}

/** A web site on a loopback port, which a test may change while it runs. */
export async function startSite(pages: Record<string, Route> = {}): Promise<Site> {
  const server = createServer((request, response) => {
    const entry = { path: request.url!, status: 0, headers: request.headers };
    site.log.push(entry);
    const record = () => {
      if (response.headersSent) entry.status = response.statusCode;
    };
    const respond = () => {
      answer(site, request, response);
      record();
    };
    response.on('close', record);
    if (site.latency) setTimeout(respond, site.latency);
    else respond();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const site: Site = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    pages,
    folder: undefined,
    validators: true,
    latency: 0,
    log: [],
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
  return site;
}

/** A page with the usual furniture around its content. The furniture links only to `/`. */
export function html(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>${title}</title></head>
<body>
<nav><a href="/">Home</a></nav>
<main>
<h1>${title}</h1>
${body}
</main>
<footer>© Example Ltd. All rights reserved.</footer>
</body>
</html>
`;
}
