import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { FreshcorpusError } from '../base/errors.ts';
import { isAlive, LEASE, whileAlive } from '../base/process.ts';
import type { Progress } from '../base/progress.ts';
import type { Store } from '../store/store.ts';
import { type Mark, noteOf, readMarks } from './notes.ts';

/** Long enough for the mark of a run that was killed on another machine to lapse. */
const PATIENCE = 2 * LEASE;

export interface Turn {
  /** When the earliest run that never finished began. What has been written since then is in doubt. */
  doubtSince?: number;
  /** To be called before each write. Throws if others may have taken this run for dead. */
  confirm(): void;
}

export function isLive(run: string, { host, pid, renewed }: Mark): boolean {
  return Date.now() - renewed < LEASE && (host !== hostname() || isAlive(pid, run));
}

/** Leaves the mark of a run that never finished, so that the next run compares the whole source with git. */
export function leaveInDoubt(store: Store, source: string, since: number): Promise<void> {
  const mark: Mark = { host: hostname(), pid: process.pid, started: since, renewed: 0 };
  return store.putNotes([noteOf('mark', source, randomUUID(), mark)]);
}

/**
 * Does `work` on a source under a mark of this run's own. The mark keeps other runs waiting while it is renewed, and
 * if the work does not finish it stays, to tell the next run that the record no longer describes the store.
 */
export function underMark<T>(
  store: Store,
  source: string,
  progress: Progress,
  work: (turn: Turn) => Promise<T>,
): Promise<T> {
  const run = randomUUID();
  const mark: Mark = { host: hostname(), pid: process.pid, started: Date.now(), renewed: 0 };
  const keyOf = (key: string) => ({ kind: 'mark', source, key }) as const;
  let isHeld = false;
  let hasLapsed = false;
  let renewing: Promise<void> = Promise.resolve();

  const put = async (renewed: number): Promise<void> => {
    await store.putNotes([noteOf('mark', source, run, { ...mark, renewed })]);
    hasLapsed ||= isHeld && Date.now() - mark.renewed >= LEASE;
    mark.renewed = renewed;
  };
  const renew = (): Promise<void> => {
    // A renewal that fails is made up for by the next, or noticed by `confirm`.
    renewing = renewing.then(() => (isHeld ? put(Date.now()) : undefined)).catch(() => {});
    return renewing;
  };
  const release = async (): Promise<void> => {
    isHeld = false;
    await renewing;
  };
  const confirm = (): void => {
    if (!hasLapsed && Date.now() - mark.renewed < LEASE) return;
    throw new FreshcorpusError(
      'busy',
      `This run was paused for so long that another may have taken over ${source}. Run it again.`,
    );
  };

  /** Marks first and looks second, so that of two runs at least one sees the other. */
  const awaitTurn = async (): Promise<Map<string, Mark>> => {
    for (const start = performance.now(); ; ) {
      await put(Date.now());
      const others = await readMarks(store, source);
      others.delete(run);
      const rival = [...others].find(([id, other]) => isLive(id, other))?.[1];
      if (!rival) return others;
      await store.removeNotes([keyOf(run)]);
      if (performance.now() - start > PATIENCE) {
        throw new FreshcorpusError(
          'busy',
          `Another run, on ${rival.host}, is indexing ${source}. Run again when it ends.`,
        );
      }
      progress(`${source}: waiting for another run, on ${rival.host}`);
      await sleep(Math.random() * Math.min(5000, 200 + performance.now() - start));
    }
  };

  return whileAlive(run, renew, async () => {
    const dead = await awaitTurn();
    isHeld = true;
    try {
      const starts = [...dead.values()].map(({ started }) => started);
      const result = await work({ doubtSince: starts.length > 0 ? Math.min(...starts) : undefined, confirm });
      confirm();
      await release();
      await store.removeNotes([...dead.keys(), run].map(keyOf));
      return result;
    } catch (error) {
      await release();
      // Only spares the next run a wait: the mark is there whether or not this reaches the store.
      await put(0).catch(() => {});
      throw error;
    }
  });
}
