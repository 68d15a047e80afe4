import { vi } from 'vitest';
import type { Workspace } from '../../src/app/workspace.ts';
import { FreshcorpusError } from '../../src/base/errors.ts';
import { Git } from '../../src/git/repository.ts';

export interface Fault {
  /** Whose calls are counted. */
  target: 'git' | 'embedder' | 'store';
  /** Which of them fails, from 0. */
  call: number;
  /** How far it gets first. Half a call is the first half of its list. */
  effect: 'none' | 'half' | 'whole';
  /** Every later call to anything fails too, as if the process had died. */
  isCrash: boolean;
}

const STORE_CALLS = ['count', 'vectors', 'put', 'remove', 'unindexed', 'notes', 'putNotes', 'removeNotes'] as const;

/** Makes one call of a run fail. Gives a function that undoes this and says whether the call was reached. */
export async function inject(workspace: Workspace, fault: Fault): Promise<() => boolean> {
  let calls = 0;
  let hasFailed = false;
  const wrap = (target: Fault['target'], owner: object, method: string) => {
    const real = owner[method];
    return vi.spyOn(owner as never, method as never).mockImplementation(async function (this: unknown, ...args) {
      const error = new FreshcorpusError(target, `injected into ${method}`);
      if (hasFailed && fault.isCrash) throw error;
      if (target !== fault.target || calls++ !== fault.call) return real.apply(this, args);
      hasFailed = true;
      const [list] = args;
      if (fault.effect === 'whole') await real.apply(this, args);
      if (fault.effect === 'half' && target === 'store' && Array.isArray(list)) {
        await real.call(this, list.slice(0, Math.ceil(list.length / 2)));
      }
      throw error;
    } as never);
  };
  const store = await workspace.store();
  const spies = [
    wrap('git', Git.prototype, 'run'),
    wrap('embedder', workspace.embedder(), 'embed'),
    ...STORE_CALLS.map((method) => wrap('store', store, method)),
  ];
  return () => {
    for (const spy of spies) spy.mockRestore();
    return hasFailed;
  };
}
