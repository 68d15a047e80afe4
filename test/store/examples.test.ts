import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openStore } from '../../src/store/open.ts';
import type { Store } from '../../src/store/store.ts';
import { definition } from '../../src/store/weaviate/schema.ts';
import { describeWith } from '../support/needs.ts';
import { freshCollection, sharedWeaviate } from '../support/weaviate.ts';
import { note, sample } from './samples.ts';

const server = sharedWeaviate();
const python = process.env.PYTHON_WITH_WEAVIATE;
const docs = readFileSync('docs/stores.md', 'utf8');

it.each(['ts', 'py'])('the docs show query.%s as it is', (extension) => {
  expect(docs).toContain(`\n${readFileSync(`examples/query/query.${extension}`, 'utf8')}\`\`\``);
});

it('the docs name every property of the Weaviate schema', () => {
  for (const { name } of definition('Corpus').properties!) expect(docs).toContain(`\`${name}\``);
});

function returnsChunksOnly(command: string, ...args: string[]) {
  const collection = freshCollection();
  const [refunds, shipping] = [sample('refunds'), sample('shipping')];
  let store: Store;
  beforeAll(async () => {
    store = await openStore({ provider: 'weaviate', ...server, collection }, { env: {}, folder: '' });
    await store.put([refunds, shipping]);
    await store.putNotes([note('refunds'), note('refunds', { kind: 'source' })]);
  });
  afterAll(() => store.clear().then(() => store.close()));

  it('returns chunks only, the best first', async () => {
    const env = { ...process.env, WEAVIATE_GRPC_URL: server!.grpcUrl };
    const vector = JSON.stringify([...refunds.vector]);
    const { stdout } = await promisify(execFile)(command, [...args, collection, 'refunds', vector], { env });
    const hits = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(hits).toEqual([refunds, shipping].map(({ chunk: { url, text } }) => ({ url, text })));
  });
}

describeWith(server, 'a Weaviate server')('the TypeScript example', () => {
  returnsChunksOnly(process.execPath, 'examples/query/query.ts');
});

describeWith(server && python, 'a Weaviate server and PYTHON_WITH_WEAVIATE')('the Python example', () => {
  returnsChunksOnly(python!, 'examples/query/query.py');
});
