// The floor: GETs of every page that the start page links to, conditional on the ETags of the run before.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { buffer } from 'node:stream/consumers';

const { site, concurrency } = JSON.parse(process.argv[2]);
const etags = existsSync('etags.json') ? JSON.parse(readFileSync('etags.json', 'utf8')) : {};

async function download(path) {
  const headers = etags[path] ? { 'if-none-match': etags[path] } : {};
  const response = await new Promise((resolve) => get(site + path, { headers }, resolve));
  if (path !== '/') etags[path] = response.headers.etag;
  return buffer(response);
}

const links = String(await download('/')).matchAll(/href="(.+?)"/g);
await Promise.all(
  Array.from({ length: concurrency }, async () => {
    for (const [, path] of links) await download(path);
  }),
);
writeFileSync('etags.json', JSON.stringify(etags));
console.log(JSON.stringify({ pages: Object.keys(etags).length }));
