import { copyFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { bundle } from '../../scripts/bundle.ts';
import { bundleFile } from './bundle.ts';
import { startWeaviate, weaviateBinary } from './weaviate.ts';

/** Builds the bundle that the tests run, and starts a Weaviate if there is a binary and no server was named. */
export default async function setup() {
  const starting = !process.env.WEAVIATE_URL && weaviateBinary() ? startWeaviate() : undefined;
  await bundle(dirname(bundleFile('cli.js')));
  copyFileSync(new URL('../../action.yml', import.meta.url), bundleFile('../action.yml'));
  const server = await starting;
  if (server) Object.assign(process.env, { WEAVIATE_URL: server.url, WEAVIATE_GRPC_URL: server.grpcUrl });
  return () => server?.stop();
}
