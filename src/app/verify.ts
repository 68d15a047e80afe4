import { selectSources } from '../config/load.ts';
import { exclusively } from '../git/lock.ts';
import type { Drift, Verification } from '../report/verification.ts';
import type { FilePlan } from '../sync/windows.ts';
import { type IndexFindings, indexCorpus } from './indexing.ts';
import type { Workspace } from './workspace.ts';

export interface VerifyOptions {
  source?: string;
  repair?: boolean;
}

function driftOf({ path, writes, removals, unindexed }: FilePlan): Drift {
  const lost = new Set(unindexed.map(({ id }) => id));
  const stale = writes.filter((write) => write.replaces).length;
  const missing = writes.filter(({ chunk, replaces }) => !replaces && !lost.has(chunk.id)).length;
  return { path, missing, stale, extra: removals.length, unindexed: lost.size };
}

/** Compares the store with git, chunk by chunk, and probes the vector index. A repair writes only what differs. */
export async function verify(workspace: Workspace, { source, repair = false }: VerifyOptions): Promise<Verification> {
  if (source !== undefined) selectSources(workspace.config, source);
  const findings: IndexFindings = { sources: [], notices: [], errors: [] };
  const drift: Drift[] = [];
  const observe = (plans: FilePlan[]): void => {
    drift.push(
      ...plans.map(driftOf).filter(({ missing, stale, extra, unindexed }) => missing + stale + extra + unindexed > 0),
    );
  };
  await exclusively(workspace.repository, workspace.progress, () =>
    indexCorpus(workspace, { source, audit: true, dryRun: !repair, observe }, findings),
  );
  const isWhole = findings.sources.every(({ errors }) => errors.length === 0);
  return { ok: isWhole && (repair || drift.length === 0), repaired: repair, drift, ...findings };
}
