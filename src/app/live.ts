import { batches, collect, sum } from '../base/collections.ts';
import { FreshcorpusError } from '../base/errors.ts';
import type { Source } from '../config/types.ts';
import type { Page } from '../corpus/page.ts';
import { pagePath } from '../corpus/paths.ts';
import { Overlay } from '../query/overlay.ts';
import type { Findings, LiveCheck, SearchResult } from '../query/results.ts';
import { spending } from '../report/cost.ts';
import { readPageRecords, type SourceRecord } from '../sync/notes.ts';
import { planPage, type Write } from '../sync/plan.ts';
import { cite, timesInFile } from './cite.ts';
import { Lookout } from './lookout.ts';
import type { Finder } from './search.ts';
import type { Workspace } from './workspace.ts';

/** Enough to tell common words from rare ones, and copied in a tenth of a second. */
const KEYWORD_SAMPLE = 2000;
/** Texts a call. An embedding cannot be called off, so this much may still be running at the deadline. */
const BATCH = 16;

/**
 * Checks the stale pages among the hits, lays what has changed over the index, and searches again, until every hit
 * has had its check. Nothing is stored: the index follows git alone.
 */
export async function searchLive(
  workspace: Workspace,
  records: Map<string, SourceRecord>,
  find: Finder,
  seconds: number | undefined,
): Promise<Findings> {
  const lookout = new Lookout(workspace, {
    seconds,
    afresh: false,
    storedOnly: true,
    branch: [...records.values()][0]?.branch,
  });
  const store = await Overlay.open(await workspace.store(), KEYWORD_SAMPLE);
  try {
    return await new LiveSearch(workspace, lookout, store).run(find);
  } finally {
    await Promise.all([lookout.close(), store.close()]);
  }
}

class LiveSearch {
  /** These two are by path. */
  private readonly checks = new Map<string, LiveCheck>();
  private readonly amendments = new Map<string, Partial<SearchResult>>();
  private readonly bought: Write[] = [];
  private edits = 0;
  private readonly workspace: Workspace;
  private readonly lookout: Lookout;
  private readonly store: Overlay;

  constructor(workspace: Workspace, lookout: Lookout, store: Overlay) {
    this.workspace = workspace;
    this.lookout = lookout;
    this.store = store;
  }

  async run(find: Finder): Promise<Findings> {
    let results: SearchResult[] = [];
    for (let searched = -1; searched < this.edits; ) {
      searched = this.edits;
      results = await cite(this.workspace, await find(this.store), this.lookout.deadline.length / 3);
      const due = results.filter(({ path, stale }) => stale && !this.checks.has(path) && !this.amendments.has(path));
      await Promise.all([...new Map(due.map((hit) => [hit.path, hit])).values()].map((hit) => this.check(hit)));
    }
    return {
      results: results.map((hit) => ({
        ...hit,
        live: this.checks.get(hit.path)?.outcome,
        ...this.amendments.get(hit.path),
      })),
      live: {
        checks: [...this.checks].sort().map(([, check]) => check),
        embedded: spending(this.bought.length, this.spent, this.workspace.embedder().price),
      },
    };
  }

  private get spent(): number {
    return sum(this.bought, (write) => write.tokens);
  }

  private async check({ source: name, path, url }: SearchResult): Promise<void> {
    const source = this.workspace.config.sources.find((other) => other.name === name);
    // A person's file may name any URL, and is no copy of that page.
    if (!source || !url || pagePath(name, url) !== path) return;
    const note = (outcome: LiveCheck['outcome'], reason?: string): unknown =>
      this.checks.set(path, { url, outcome, reason });
    const sighting = await this.lookout.look(source, url);
    const page = 'page' in sighting && sighting.path === path ? sighting.page : undefined;
    const record = page && (await readPageRecords(this.store, name, [path])).get(path);
    const checked = { retrieved_time: new Date().toISOString(), stale: false };

    if (page && page.contentHash === record?.contentHash) {
      note('unchanged');
      this.amendments.set(path, checked);
    } else if (sighting.kind === 'held' || sighting.kind === 'failed') {
      note(sighting.kind, sighting.reason);
    } else if (source.review && !(page && sighting.kind === 'unchanged')) {
      note('unreviewed');
    } else if ('reason' in sighting) {
      note('gone', sighting.reason);
      await this.replace(source, path, undefined);
    } else {
      note('changed');
      await this.replace(source, sighting.path, sighting.page);
      if (!page) await this.replace(source, path, undefined);
      const unstored = { commit: null, retrieved_time: checked.retrieved_time, live: 'changed' } as const;
      this.amendments.set(sighting.path, { ...timesInFile(sighting.page), ...unstored });
    }
  }

  private async replace({ name: source, metadata }: Source, path: string, page: Page | undefined): Promise<void> {
    const { store } = this;
    const pieces = page ? (await import('../chunk/chunk.ts')).chunkPage(page) : [];
    const stored = await collect(store.chunks({ source, paths: [path] }));
    const recipe = { source, commit: '', model: this.workspace.embedder().model, metadata };
    const { writes, removals } = planPage(recipe, path, page, pieces, stored);
    const vectors = await this.vectorsFor(writes);
    await store.remove(removals.map(({ id }) => id));
    await store.put(
      writes.map(({ chunk, replaces }) => ({
        chunk: { ...chunk, queryableTime: '' },
        vector: vectors.get(chunk.embedHash) ?? vectors.get(replaces?.embedHash ?? ''),
      })),
    );
    this.edits++;
  }

  /** New text that cannot be embedded in time or within the budget is still served, under its predecessor's vector. */
  private async vectorsFor(writes: Write[]): Promise<Map<string, Float32Array | undefined>> {
    const { deadline } = this.lookout;
    const embedder = this.workspace.embedder();
    if (!embedder.hasVectors) return new Map();
    const hashes = writes.flatMap(({ chunk, replaces }) => [
      chunk.embedHash,
      ...(replaces ? [replaces.embedHash] : []),
    ]);
    const vectors: Map<string, Float32Array | undefined> = await this.store.vectors(hashes);
    const missing = new Map(
      writes.flatMap((write) => (vectors.has(write.chunk.embedHash) ? [] : [[write.chunk.embedHash, write]])),
    );
    for (const batch of batches([...missing.values()], BATCH)) {
      const tokens = this.spent + sum(batch, (write) => write.tokens);
      if (deadline.hasPassed || tokens > this.workspace.config.embedding.maxTokensPerRun) break;
      this.bought.push(...batch);
      const embedded = await deadline
        .wait(embedder.embed(batch.map((write) => write.embedText)))
        .catch((error: unknown) => {
          if (!(error instanceof FreshcorpusError)) throw error;
        });
      if (!embedded) break;
      for (const [index, { chunk }] of batch.entries()) vectors.set(chunk.embedHash, embedded[index]);
    }
    return vectors;
  }
}
