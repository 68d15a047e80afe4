import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FreshcorpusError } from '../base/errors.ts';
import { isAlive, LEASE, whileAlive } from '../base/process.ts';
import type { Progress } from '../base/progress.ts';
import { MINUTE, SECOND } from '../base/time.ts';
import { finishAdvance } from './checkout.ts';
import type { Repository } from './repository.ts';

const PATIENCE = 2 * MINUTE;
/** A killed run's git may outlive it, and is given this long to finish by itself. */
const GRACE = 2 * SECOND;

/**
 * Runs `work` while no other run writes to this clone. Each run lays a claim and then looks for others, so two never
 * both proceed; the claim of a run that died is cleared along with what it left.
 */
export async function exclusively<T>(repository: Repository, progress: Progress, work: () => Promise<T>): Promise<T> {
  const folder = join(repository.gitDir, 'freshcorpus', 'runs');
  const id = randomUUID();
  const claim = join(folder, `${process.pid}_${id}`);
  const renew = (): Promise<void> => utimes(claim, new Date(), new Date()).catch(() => {});
  await mkdir(folder, { recursive: true });

  return whileAlive(id, renew, async () => {
    try {
      const dead = await awaitTurn(folder, claim, progress);
      if (dead.length > 0) await clearGitLocks(repository);
      await Promise.all([finishAdvance(repository), discardBrokenRefs(repository)]);
      for (const file of dead) await rm(file, { force: true });
      return await work();
    } finally {
      await rm(claim, { force: true });
    }
  });
}

/** Gives the claims of dead runs. */
async function awaitTurn(folder: string, claim: string, progress: Progress): Promise<string[]> {
  for (const start = performance.now(); ; ) {
    await writeFile(claim, '');
    await utimes(claim, new Date(), new Date());
    const dead: string[] = [];
    let rival: string | undefined;
    for (const name of await readdir(folder)) {
      const file = join(folder, name);
      const [pid = '', id = ''] = name.split('_');
      const renewed = (await stat(file).catch(() => undefined))?.mtimeMs;
      if (file === claim || renewed === undefined) continue;
      if (Date.now() - renewed < LEASE && isAlive(Number(pid), id)) rival = pid;
      else dead.push(file);
    }
    if (!rival) return dead;
    await rm(claim);
    if (performance.now() - start > PATIENCE) {
      throw new FreshcorpusError(
        'busy',
        `Another run (process ${rival}) is working in this repository. Try again when it ends.`,
      );
    }
    progress('waiting for another run in this repository');
    await sleep(100 + Math.random() * 200);
  }
}

/** The locks that our own git commands take. Those of the index are left to the journal, for they may be the user's. */
async function clearGitLocks({ gitDir }: Repository): Promise<void> {
  const find = async (): Promise<string[]> => {
    const refs = (await readdir(join(gitDir, 'refs'), { recursive: true })).map((name) => join('refs', name));
    const others = (await readdir(gitDir)).filter((name) => /^(shallow|packed-refs)\./.test(name));
    return [...refs, ...others].filter((name) => name.endsWith('.lock'));
  };
  const isBusy = async (): Promise<boolean> =>
    (await find()).length > 0 || (await readdir(gitDir)).includes('index.lock');
  for (const start = performance.now(); performance.now() - start < GRACE && (await isBusy()); ) await sleep(50);
  for (const name of await find()) await rm(join(gitDir, name), { force: true });
}

/** Our own refs are caches. One that was cut short or names a lost object would make git refuse to fetch or update. */
async function discardBrokenRefs(repository: Repository): Promise<void> {
  const folder = join(repository.gitDir, 'refs', 'freshcorpus');
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => []);
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  if (files.length === 0) return;
  const names = files.map((file) => relative(repository.gitDir, file).replaceAll(sep, '/'));
  const answers = (await repository.run(['cat-file', '--batch-check'], `${names.join('\n')}\n`)).split('\n');
  for (const [index, file] of files.entries())
    if (answers[index]?.endsWith(' missing')) await rm(file, { force: true });
}
