import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { FreshcorpusError } from '../base/errors.ts';
import { readConfigText } from '../config/load.ts';
import type { WorkspaceOptions } from './options.ts';
import { Workspace } from './workspace.ts';

interface Tenancy {
  workspace: Workspace;
  stamp: string;
  work: Set<Promise<unknown>>;
}

/** Changes when the config is edited, or the local store's file is replaced under an open connection. */
async function stampOf(root: string): Promise<string> {
  const index = await stat(join(root, '.freshcorpus', 'index.db')).catch(() => undefined);
  return JSON.stringify([await readConfigText(root), index?.ino]);
}

/** Keeps a workspace, and so its model and store, open from one call to the next, for as long as it is up to date. */
export class Session {
  private tenancy?: Tenancy;
  private root?: string;
  private turn: Promise<unknown> = Promise.resolve();
  private retiring: Promise<unknown> = Promise.resolve();
  private isClosed = false;
  private readonly options: WorkspaceOptions;

  constructor(options: WorkspaceOptions) {
    this.options = options;
  }

  async use<T>(task: (workspace: Workspace) => Promise<T>): Promise<T> {
    if (this.isClosed) throw new FreshcorpusError('usage', 'This corpus was closed. Open it again.');
    const starting = this.turn.then(async () => {
      const tenancy = await this.current();
      const { workspace, work } = tenancy;
      const running = task(workspace).catch((error: unknown) => {
        // A model that failed to load is not tried again while it is open.
        if (error instanceof FreshcorpusError && error.code === 'embedder') tenancy.stamp = '';
        throw error;
      });
      work.add(running);
      return { done: running.finally(() => work.delete(running)) };
    });
    this.turn = starting.catch(() => {});
    return (await starting).done;
  }

  /** Waits for the calls in progress. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.turn;
    this.retire();
    await this.retiring;
  }

  private async current(): Promise<Tenancy> {
    const earlier = this.root === undefined ? undefined : await stampOf(this.root);
    if (this.tenancy && this.tenancy.stamp === earlier) return this.tenancy;
    this.retire();
    const workspace = await Workspace.open(this.options);
    this.root = workspace.repository.root;
    this.tenancy = { workspace, stamp: earlier ?? (await stampOf(this.root)), work: new Set() };
    return this.tenancy;
  }

  private retire(): void {
    if (!this.tenancy) return;
    const { workspace, work } = this.tenancy;
    this.tenancy = undefined;
    this.retiring = Promise.allSettled([this.retiring, Promise.allSettled(work).then(() => workspace.close())]);
  }
}
