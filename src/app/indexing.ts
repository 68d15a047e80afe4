import { FreshcorpusError } from '../base/errors.ts';
import { count } from '../base/text.ts';
import { CONFIG_FILE } from '../config/parse.ts';
import { isPagePath, sourceFolder } from '../corpus/paths.ts';
import { identityOf } from '../git/remote.ts';
import { type IndexReport, type Report, sourceReport } from '../report/report.ts';
import { checkChunker, checkModel, checkOwner } from '../sync/guard.ts';
import { readRecords, type SourceRecord } from '../sync/notes.ts';
import { clearForRebuild } from '../sync/rebuild.ts';
import { SourceSync, type SyncContext, type SyncRequest } from '../sync/sync.ts';
import { type Target, targetAt } from '../sync/target.ts';
import type { RefreshOptions } from './options.ts';
import type { Workspace } from './workspace.ts';

export interface IndexOptions
  extends Pick<RefreshOptions, 'source' | 'rebuild' | 'dryRun'>,
    Pick<SyncRequest, 'audit' | 'observe' | 'observeCutOff'> {
  /** For a dry run: the commit that a crawl would have made. */
  commit?: string;
}

export type IndexFindings = Pick<Report, 'store' | 'sources' | 'notices' | 'errors'>;

/** This repository's name in a store. */
function nameInStore({ config, repository }: Workspace): string {
  return config.store.repository ?? identityOf(repository);
}

/** The store's records, once it is clear that this repository may write to it under its present settings. */
export async function checkStore(workspace: Workspace, rebuild = false): Promise<Map<string, SourceRecord>> {
  const store = await workspace.store();
  const records = await readRecords(store);
  // Before it had a remote, the repository went by its path.
  if (workspace.isStoreShared) checkOwner(store.label, records, [nameInStore(workspace), workspace.repository.root]);
  if (!rebuild) {
    checkModel(store.label, records, workspace.embedder().model);
    checkChunker(store.label, records);
  }
  return records;
}

/** Brings the store to the corpus branch, source by source. */
export async function indexCorpus(workspace: Workspace, options: IndexOptions, findings: IndexFindings): Promise<void> {
  const { repository, blobs, config, progress } = workspace;
  const { source: only, rebuild, dryRun, audit } = options;
  const records = await checkStore(workspace, rebuild);
  const [store, branch, tip] = await Promise.all([workspace.store(), workspace.branch(), workspace.storeTip()]);
  const commit = options.commit ?? tip;
  findings.notices.push(...(await unpushed(workspace, tip)));
  if (!commit) {
    findings.notices.push(
      `Nothing was indexed: the branch ${branch.name} has no commit${repository.remote && workspace.isStoreShared ? ' on the remote' : ''} yet.`,
    );
    return;
  }
  findings.store = store.label;
  const target = await targetAt(repository, commit);
  const retarget = async (): Promise<Target> => targetAt(repository, (await workspace.storeTip()) ?? commit);
  const context: SyncContext = {
    repository,
    blobs,
    store,
    embedder: workspace.embedder(),
    progress,
    records,
    target,
    retarget,
  };
  const isInCharge = await mayChangeSettings(workspace, tip);
  const notInCharge = `this run's ${CONFIG_FILE} is not the one on the default branch`;
  const followed = [...records.values()].find((record) => record.branch !== branch.name)?.branch;
  if (!isInCharge && records.size > 0 && (rebuild || followed)) {
    const what = rebuild ? 'rebuilt' : `moved from the branch ${followed} to ${branch.name}`;
    throw new FreshcorpusError(
      'config',
      `The ${store.label} was not ${what}, for ${notInCharge}. Push it there first.`,
    );
  }

  const requests: SyncRequest[] = [];
  // Those that leave come last, so that a renamed source can still find its vectors.
  for (const source of new Set([...target.trees.keys(), ...(rebuild ? [] : records.keys())])) {
    if (only !== undefined && source !== only) continue;
    const { notices } = sourceReport(findings, source);
    const [configured, record] = [config.sources.find(({ name }) => name === source), records.get(source)];
    if (!target.trees.has(source) && !isInCharge) {
      notices.push(`Its folder is gone, but it stays in the store, for ${notInCharge}.`);
      continue;
    }
    if (!configured && target.trees.has(source)) {
      notices.push(
        `It is indexed but not crawled, as it is not in ${CONFIG_FILE}. To drop it: git rm -r ${sourceFolder(source)}`,
      );
    }
    const metadata = (isInCharge ? (configured ?? record) : (record ?? configured))?.metadata ?? {};
    const settings = { repository: nameInStore(workspace), branch: branch.name, metadata };
    requests.push({
      source,
      settings,
      dryRun,
      audit,
      budget: config.embedding.maxTokensPerRun,
      fromScratch: rebuild && dryRun,
      observe: options.observe,
      observeCutOff: options.observeCutOff,
    });
  }
  for (const path of target.strays.filter(isPagePath)) {
    if (!/\/readme\.md$/i.test(path))
      findings.notices.push(`${path} is not indexed. Move it into a folder, which names its source.`);
  }
  if (rebuild && !dryRun) context.records = await clearForRebuild(context, requests);
  await syncAll(context, requests, findings);
}

async function syncAll(context: SyncContext, requests: SyncRequest[], findings: IndexFindings): Promise<void> {
  let spent = 0;
  for (const request of requests) {
    const report = sourceReport(findings, request.source);
    const sync = new SourceSync(context, { ...request, budget: request.budget - spent });
    try {
      await sync.run();
    } finally {
      report.index = indexReport(sync);
      spent += sync.tally.tokensEmbedded;
    }
    for (const path of sync.record?.unreadable ?? [])
      report.errors.push(`${path} is not UTF-8 text, so it is not indexed. Save it as UTF-8.`);
    if (sync.unmended > 0) {
      const remedy = '"freshcorpus index --rebuild" builds it anew.';
      report.errors.push(`The vector index could not be mended at ${count(sync.unmended, 'chunk')}. ${remedy}`);
    }
  }
}

/** An old or unmerged config must not reshape a store that others use. */
async function mayChangeSettings(workspace: Workspace, storeTip: string | undefined): Promise<boolean> {
  if (!workspace.isStoreShared || !workspace.repository.remote) return true;
  const [branch, trunk] = await Promise.all([workspace.branch(), workspace.trunk()]);
  return (await workspace.usesConfigOf(trunk === branch.name ? storeTip : await branch.sharedTip(trunk))) === true;
}

async function unpushed(workspace: Workspace, tip: string | undefined): Promise<string[]> {
  const { repository, publishing } = workspace;
  if (publishing !== 'local' || !workspace.isStoreShared || !repository.remote) return [];
  const { name } = await workspace.branch();
  const range = [`refs/heads/${name}`, ...(tip ? [`^${tip}`] : [])];
  const waiting = await repository.ask(['rev-list', '-1', ...range, '--', 'corpus']);
  return waiting
    ? [`Commits on ${name} wait to be pushed, and the store follows the remote. Run again with --push.`]
    : [];
}

function indexReport({ method, record, tally }: SourceSync): IndexReport {
  return {
    method,
    commit: record?.commit,
    chunks: record?.chunks ?? 0,
    tokens: record?.tokens ?? 0,
    chunks_embedded: tally.chunksEmbedded,
    tokens_embedded: tally.tokensEmbedded,
    chunks_written: tally.chunksWritten,
    chunks_removed: tally.chunksRemoved,
    page_chunks: tally.pageChunks,
    page_tokens: tally.pageTokens,
  };
}
