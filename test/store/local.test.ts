import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import Sqlite from 'libsql';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { openStore } from '../../src/store/open.ts';
import { sample, storedTexts, textsOf, times, vectorOf } from './samples.ts';

let folder: string;
const file = () => join(folder, 'index.db');

beforeEach(() => {
  const parent = mkdtempSync(join(tmpdir(), 'freshcorpus-store-'));
  folder = join(parent, '.freshcorpus');
  return () => rmSync(parent, { recursive: true, force: true });
});

async function open() {
  const store = await openStore({ provider: 'local', collection: 'Corpus' }, { env: {}, folder });
  onTestFinished(() => store.close());
  return store;
}

function startWriter(source: string, batches: number) {
  const args = ['test/store/local-writer.ts', folder, source, String(batches)];
  return spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
}

it('creates one ignored file, and only when written to', async () => {
  const [reader, writer] = [await open(), await open()];
  await Promise.all([reader.count('docs'), reader.remove(['none']), reader.clear()]);
  expect(existsSync(folder)).toBe(false);
  await writer.put([sample('a')]);
  expect(readdirSync(folder).sort()).toEqual(['.gitignore', 'index.db']);
  expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toBe('*\n');
  expect(await storedTexts(reader)).toEqual(['a']);
});

it('matches other forms of a word', async () => {
  const store = await open();
  await store.put([sample('Indexing tables'), sample('Café'), sample('other')]);
  expect(textsOf(await store.matching('indexes cafe', {}, 5)).sort()).toEqual(['Café', 'Indexing tables']);
});

it('takes vectors of another length once cleared', async () => {
  const store = await open();
  await store.put([sample('a')]);
  await store.clear();
  await store.put([sample('b', {}, 5)]);
  expect(textsOf(await store.nearest(vectorOf('b', 5), {}, 5))).toEqual(['b']);
});

it('follows its file when that is deleted and built again', async () => {
  const reader = await open();
  await reader.put([sample('old')]);
  rmSync(folder, { recursive: true });
  expect(await storedTexts(reader)).toEqual([]);
  await (await open()).put([sample('new')]);
  expect(await storedTexts(reader)).toEqual(['new']);
});

it('is shared by processes that create and write it at once', async () => {
  const sources = ['one', 'two', 'three'];
  const exits = await Promise.all(sources.map((source) => once(startWriter(source, 15), 'exit')));
  expect(exits.map(([code]) => code)).toEqual([0, 0, 0]);
  const store = await open();
  for (const source of sources) expect(await store.count(source)).toBe(1500);
});

it('keeps whole batches, and no lock, when its writer is killed', async () => {
  const store = await open();
  for (const [source, pause] of Object.entries({ one: 2, two: 7, three: 19 })) {
    const writer = startWriter(source, 1000);
    await once(createInterface(writer.stdout), 'line');
    setTimeout(() => writer.kill('SIGKILL'), pause);
    await once(writer, 'exit');
    const count = await store.count(source);
    expect(count).toBeGreaterThan(0);
    expect(count % 100).toBe(0);
    expect(await store.matching(source, {}, 1e6)).toHaveLength(count);
    expect(await store.nearest(vectorOf('a'), { sources: [source] }, 1e6)).toHaveLength(count);
  }
  await store.put([sample('a')]);
});

it.each([
  ['overwritten', () => writeFileSync(file(), 'not SQLite '.repeat(500))],
  ['cut short', () => truncateSync(file(), 200_000)],
])('gives the remedy for a file that was %s', async (_, damage) => {
  await (await open()).put(times(500, (n) => sample(`n${n}`)));
  damage();
  await expect(open().then(storedTexts)).rejects.toMatchObject({
    code: 'store',
    message: expect.stringContaining(`Delete ${file()}`),
  });
});

it("refuses another program's database, and a newer format", async () => {
  mkdirSync(folder);
  new Sqlite(file()).exec('CREATE TABLE theirs (a)');
  await expect(open()).rejects.toMatchObject({ code: 'config', message: expect.stringContaining('not made by') });
  rmSync(file());
  await (await open()).put([sample('a')]);
  new Sqlite(file()).exec('PRAGMA user_version = 2');
  await expect(open()).rejects.toMatchObject({ code: 'config', message: expect.stringContaining('Upgrade') });
});

it('says so when libsql is not installed', async () => {
  vi.doMock('libsql', () => Promise.reject(new Error('Cannot find package')));
  onTestFinished(() => void vi.doUnmock('libsql'));
  await expect(open()).rejects.toMatchObject({ code: 'config', message: expect.stringContaining('libsql') });
});
