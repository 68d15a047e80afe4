import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import type { WeaviateServer } from './weaviate.ts';

/** The kinds of record that inserts write to the log of Weaviate's graph. Each starts with a node and a layer. */
const [ADD_NODE, ADD_LINK, REPLACE_LINKS] = [0, 2, 3];

/**
 * Kills the server, and cuts its log as a crash can: after a node of the upper layers has been linked there, and before
 * it has a link in the lowest one. The first `spared` nodes stay whole, and all later than that one are lost.
 */
export async function crashWithDeadEnd(server: WeaviateServer, spared: number) {
  await server.kill();
  const names = readdirSync(server.folder, { recursive: true, encoding: 'utf8' });
  const file = join(server.folder, names.find((name) => /hnsw\.commitlog\.d\/\d+$/.test(name))!);
  const log = readFileSync(file);
  const upper = new Set<bigint>();
  let [at, nodes] = [0, 0];
  for (;;) {
    const [kind, node, layer] = [log[at], log.readBigUInt64LE(at + 1), log.readUInt16LE(at + 9)];
    if (kind === ADD_NODE && ++nodes > spared && layer > 0) upper.add(node);
    if (kind === REPLACE_LINKS && layer === 0 && upper.has(node)) break;
    at += 11 + (kind === ADD_LINK ? 8 : kind === REPLACE_LINKS ? 2 + 8 * log.readUInt16LE(at + 11) : 0);
  }
  truncateSync(file, at);
  await server.restart();
}
