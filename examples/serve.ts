import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import { join } from 'node:path';

export const SITE = join(import.meta.dirname, 'site');
/** The port in this repository's `freshcorpus.yml`. */
const PORT = 8471;

/** Serves a folder of pages on loopback, with ETags. */
export async function serve(folder: string, port: number): Promise<Server> {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? '/', 'http://localhost').pathname.replace(/\/$/, '/index.html');
    const page = await readFile(join(folder, path)).catch(() => undefined);
    if (!page) return response.writeHead(404).end();
    const etag = `"${hash('sha1', page)}"`;
    if (request.headers['if-none-match'] === etag) return response.writeHead(304).end();
    return response.writeHead(200, { 'content-type': 'text/html', etag }).end(page);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}

if (import.meta.main) {
  await serve(SITE, PORT);
  console.log(`The example site is at http://127.0.0.1:${PORT}/`);
}
