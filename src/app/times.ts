import { isoTime } from '../base/time.ts';
import type { Source } from '../config/types.ts';
import { stateRefs } from '../corpus/state-refs.ts';
import { isLate } from '../freshness/clocks.ts';
import type { Evidence } from '../freshness/evidence.ts';
import type { PageTimes } from '../freshness/status.ts';
import { type Shelf, survey } from '../freshness/survey.ts';
import { judgeOf } from '../freshness/verdict.ts';
import { branchRefs, readTips } from '../lineage/tips.ts';
import type { Store } from '../store/store.ts';
import { type PageRecord, readPageRecords, readRecords, type SourceRecord } from '../sync/notes.ts';
import type { Workspace } from './workspace.ts';

interface PagePlace {
  source: string;
  path: string;
}

/** Each source's evidence, for as long as the refs and the store's record that it was drawn from stand. */
const remembered = new WeakMap<Source, { basis: string; evidence: Evidence }>();

async function evidenceOf(workspace: Workspace, source: Source, shelf: Shelf, record: SourceRecord): Promise<Evidence> {
  const { repository, blobs, isStoreShared } = workspace;
  const { branch } = record;
  const basis = `${record.commit} ${await blobs.stamp([...stateRefs(source.name), ...branchRefs(repository, branch)])}`;
  const known = remembered.get(source);
  if (known?.basis === basis) return known.evidence;
  const tips = await readTips(repository, { branch, followsRemote: isStoreShared });
  const { evidence } = await survey(workspace, source, tips, shelf);
  remembered.set(source, { basis, evidence });
  return evidence;
}

export async function recordsOf(store: Store, pages: PagePlace[]): Promise<Map<string, PageRecord>> {
  const reads = [...Map.groupBy(pages, ({ source }) => source)].map(([source, own]) =>
    readPageRecords(store, source, [...new Set(own.map(({ path }) => path))]),
  );
  return new Map((await Promise.all(reads)).flatMap((records) => [...records]));
}

/** The four times of indexed pages, by path. It asks the store and this clone, and no remote. */
export async function pageTimes(
  workspace: Workspace,
  pages: PagePlace[],
  known?: Map<string, PageRecord>,
): Promise<Map<string, PageTimes>> {
  const times = new Map<string, PageTimes>();
  if (pages.length === 0) return times;
  const store = await workspace.store();
  const shelf = { store, records: await readRecords(store) };
  const records = known ?? (await recordsOf(store, pages));
  for (const [name, group] of Map.groupBy(pages, ({ source }) => source)) {
    const paths = [...new Set(group.map(({ path }) => path))];
    const [source, record] = [workspace.config.sources.find((one) => one.name === name), shelf.records.get(name)];
    const evidence = source && record && (await evidenceOf(workspace, source, shelf, record));
    const judge = source && judgeOf(source, undefined, Date.now());
    for (const path of paths) {
      const [served, facts] = [records.get(path), await evidence?.about(path)];
      times.set(path, {
        source_modified_time: served?.sourceModifiedTime ?? null,
        retrieved_time: isoTime(evidence?.state.pages.get(path)?.retrieved) ?? null,
        content_changed_time: served?.contentChangedTime ?? null,
        queryable_time: served?.queryableTime ?? null,
        // Nothing keeps a crawled page fresh once its source has left the config.
        stale: facts && judge ? isLate(judge(facts)) : served?.contentHash !== undefined,
      });
    }
  }
  return times;
}
