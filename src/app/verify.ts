import { selectSources } from '../config/load.ts';
import { exclusively } from '../git/lock.ts';
import type { Drift, Verification } from '../report/verification.ts';
import type { Chunk } from '../store/store.ts';
import type { FilePlan } from '../sync/windows.ts';
import { type IndexFindings, indexCorpus } from './indexing.ts';
import type { Workspace } from './workspace.ts';

export interface VerifyOptions {
  source?: string;
  repair?: boolean;
}

const NO_DRIFT = { missing: 0, stale: 0, extra: 0, unindexed: 0 };

/** Compares the store with git, chunk by chunk, and probes the vector index. A repair writes only what differs. */
export async function verify(workspace: Workspace, { source, repair = false }: VerifyOptions): Promise<Verification> {
  if (source !== undefined) selectSources(workspace.config, source);
  const findings: IndexFindings = { sources: [], notices: [], errors: [] };
  const files = new Map<string, Drift>();
  const note = (path: string, faults: Partial<Drift>): void => {
    if (Object.values(faults).some(Boolean)) files.set(path, { path, ...NO_DRIFT, ...files.get(path), ...faults });
  };
  const observe = (plans: FilePlan[]): void => {
    for (const { path, writes, removals } of plans) {
      const stale = writes.filter((write) => write.replaces).length;
      note(path, { missing: writes.length - stale, stale, extra: removals.length });
    }
  };
  const cutOff = new Map<string, string>();
  const observeCutOff = (chunks: Chunk[]): void => {
    for (const { id, path } of chunks) cutOff.set(id, path);
  };
  await exclusively(workspace.repository, workspace.progress, () =>
    indexCorpus(workspace, { source, audit: true, dryRun: !repair, observe, observeCutOff }, findings),
  );
  for (const path of cutOff.values()) note(path, { unindexed: (files.get(path)?.unindexed ?? 0) + 1 });
  const drift = [...files.values()];
  const isWhole = findings.sources.every(({ errors }) => errors.length === 0);
  return { ok: isWhole && (repair || drift.length === 0), repaired: repair, drift, ...findings };
}
