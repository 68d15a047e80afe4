import { sum } from '../base/collections.ts';
import { FreshcorpusError } from '../base/errors.ts';
import type { Progress } from '../base/progress.ts';
import { count } from '../base/text.ts';
import { CHUNKER_VERSION } from '../chunk/version.ts';
import type { Embedder } from '../embed/embedder.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Repository } from '../git/repository.ts';
import type { Chunk, Store } from '../store/store.ts';
import { emptyTally, execute, overBudget, type Tally } from './apply.ts';
import { checkModel } from './guard.ts';
import { allFiles, changedFiles, isSound, type Settings } from './job.ts';
import { type Turn, underMark } from './mark.ts';
import { findCutOff, hasLostVectors, mendUntilWhole, type Survey } from './mend.ts';
import { checkNote, readMarks, readRecords, recordNote, type SourceRecord } from './notes.ts';
import type { Target } from './target.ts';
import { VectorSupply } from './vectors.ts';
import { type FilePlan, type Job, loadFiles } from './windows.ts';

export interface SyncContext {
  repository: Repository;
  blobs: Blobs;
  store: Store;
  embedder: Embedder;
  progress: Progress;
  /** Read before the target was, so that no record can be newer than it. */
  records: Map<string, SourceRecord>;
  target: Target;
  /** Looks again, after another run has been here first. */
  retarget(): Promise<Target>;
}

export interface SyncRequest {
  source: string;
  settings: Omit<Settings, 'model' | 'chunker'>;
  /** The tokens that may still be embedded. */
  budget: number;
  dryRun?: boolean;
  /** Trust neither record nor diff: compare every chunk, and probe the vector index. */
  audit?: boolean;
  /** For a dry run: plan as if the store had been cleared. */
  fromScratch?: boolean;
  observe?(plans: FilePlan[]): void;
  observeCutOff?(chunks: Chunk[]): void;
}

/** How the store was brought to the target: not at all, from a git diff, or by comparing all that it holds. */
export type Method = 'current' | 'diff' | 'reconcile';

/** Brings one source of a store to a commit. After a failure, `tally` still says what was done. */
export class SourceSync {
  readonly tally: Tally = emptyTally();
  method: Method = 'current';
  /** What the store holds afterwards. */
  record?: SourceRecord;
  /** How many chunks stayed out of reach of vector search, for all the mending. */
  unmended = 0;
  private readonly context: SyncContext;
  private readonly request: SyncRequest;
  private readonly settings: Settings;
  private readonly survey: Survey;

  constructor(context: SyncContext, request: SyncRequest) {
    this.context = context;
    this.request = request;
    this.settings = { ...request.settings, model: context.embedder.model, chunker: CHUNKER_VERSION };
    this.record = request.fromScratch ? undefined : context.records.get(request.source);
    const { store, progress } = context;
    const observe = (chunks: Chunk[]): void => {
      this.tally.chunksWritten += chunks.length;
      request.observeCutOff?.(chunks);
    };
    this.survey = { store, progress, source: request.source, observe };
  }

  async run(): Promise<void> {
    const { store, target, records, progress } = this.context;
    const { source, dryRun, audit, fromScratch } = this.request;
    const isSameTree = this.record?.tree === target.trees.get(source);
    // Counting is slow in a large store, and a run that is going to write counts under its mark.
    const isClean = !audit && (isSameTree || dryRun) && (await this.isClean());
    if (isClean && isSameTree) {
      if (!dryRun) await store.putNotes([checkNote(source)]);
    } else if (dryRun) {
      await this.findDamage();
      await this.bringTo(target, Boolean(isClean), Boolean(fromScratch) || records.size === 0);
    } else {
      await underMark(store, source, progress, (turn) => this.takeTurn(turn));
    }
  }

  private async isClean(): Promise<boolean> {
    const { store } = this.context;
    const { source } = this.request;
    const [marks, stored] = await Promise.all([readMarks(store, source), store.count(source)]);
    return marks.size === 0 && isSound(this.record, this.settings, stored);
  }

  /** Whether the vector index is damaged. Given a turn, this also mends what it finds. */
  private async findDamage(turn?: Turn): Promise<boolean> {
    if (!this.context.embedder.hasVectors) return false;
    if (this.request.audit) return (await findCutOff(this.survey, 'damaged', turn)) > 0;
    if (turn?.doubtSince === undefined || !(await hasLostVectors(this.survey, turn.doubtSince))) return false;
    return (await findCutOff(this.survey, 'missed', turn)) > 0;
  }

  private async takeTurn(turn: Turn): Promise<void> {
    const { store, embedder, records: earlier } = this.context;
    const { source, audit } = this.request;
    const [records, stored] = await Promise.all([readRecords(store), store.count(source)]);
    checkModel(store.label, records, embedder.model);
    this.record = records.get(source);
    const isOvertaken = this.record?.commit !== earlier.get(source)?.commit;
    const target = isOvertaken ? await this.context.retarget() : this.context.target;
    const isClean = !audit && turn.doubtSince === undefined && isSound(this.record, this.settings, stored);
    // The model must be on record before its first vector is stored.
    if (!this.record)
      await store.putNotes([recordNote(source, { ...this.settings, chunks: 0, tokens: 0, unreadable: [] })]);

    // Chunks written into a damaged vector index can be cut off as well, so it is mended first.
    const wasDamaged = await this.findDamage(turn);
    const record = await this.bringTo(target, isClean, records.size === 0 && stored === 0, turn);
    if (wasDamaged) this.unmended = await mendUntilWhole(this.survey, turn);
    const found = this.method === 'reconcile' ? await store.count(source) : record.chunks;
    if (found !== record.chunks) {
      const problem = `The ${store.label} holds ${count(found, 'chunk')} of ${source} where it should hold ${record.chunks}`;
      throw new FreshcorpusError(
        'store',
        `${problem}: something else changed it during this run. Run again to mend it.`,
      );
    }
    turn.confirm();
    const notes = [recordNote(source, record), checkNote(source)];
    await (record.tree ? store.putNotes(notes) : store.removeNotes(notes));
  }

  private async bringTo(target: Target, isClean: boolean, isStoreEmpty: boolean, turn?: Turn): Promise<SourceRecord> {
    const { repository, store, blobs, embedder, progress } = this.context;
    const { source, budget, audit, fromScratch } = this.request;
    const { commit } = target;
    const from = isClean ? this.record : undefined;
    const diff = from?.commit ? await changedFiles(repository, source, from.commit, commit) : undefined;
    this.method = diff ? 'diff' : 'reconcile';
    const job: Job = {
      recipe: { source, commit, model: embedder.model, metadata: this.settings.metadata },
      ...(diff
        ? { files: diff, isNew: false }
        : await allFiles(repository, fromScratch ? undefined : store, source, commit)),
      isInDoubt: Boolean(audit) || turn?.doubtSince !== undefined,
    };
    const supply = (): VectorSupply => new VectorSupply(store, embedder, isStoreEmpty);
    const execution = { store, blobs, progress, budget: Number.POSITIVE_INFINITY };
    if (turn && embedder.hasVectors && (await mayExceed(blobs, job, budget))) {
      const tally = emptyTally();
      await execute(job, { ...execution, supply: supply(), tally, observe: () => {} });
      if (tally.tokensEmbedded > budget) throw overBudget(tally.tokensEmbedded, budget);
    }

    const base = diff && from ? from : { chunks: 0, tokens: 0, unreadable: [] };
    const { chunks, tokens } = base;
    const record = {
      ...this.settings,
      commit,
      tree: target.trees.get(source),
      chunks,
      tokens,
      unreadable: [...base.unreadable],
    };
    const observe = (plans: FilePlan[]): void => {
      this.account(record, plans, diff !== undefined);
      this.request.observe?.(plans);
    };
    await execute(job, { ...execution, ...(turn && { budget, turn }), supply: supply(), tally: this.tally, observe });
    this.record = record;
    return record;
  }

  /** Adds files to a record's totals; after a diff, in place of their former versions. */
  private account(record: SourceRecord, plans: FilePlan[], replaces: boolean): void {
    for (const { path, blob, page, writes, kept, removals, tokens, record: former } of plans) {
      const chunks = writes.length + kept.length;
      record.chunks += replaces ? writes.filter((write) => !write.replaces).length - removals.length : chunks;
      record.tokens += tokens - ((replaces && former?.tokens) || 0);
      record.unreadable = [...record.unreadable.filter((other) => other !== path), ...(blob && !page ? [path] : [])];
      if (former?.blob === blob) continue;
      this.tally.pageChunks += chunks;
      this.tally.pageTokens += tokens;
    }
  }
}

/** Planning twice is only worth it near the budget. Even with their heading trails, chunks seldom take a token a byte. */
async function mayExceed(blobs: Blobs, job: Job, budget: number): Promise<boolean> {
  let bytes = 0;
  for await (const files of loadFiles(blobs, job.files)) bytes += sum(files, (file) => file.content?.length ?? 0);
  return 2 * bytes > budget;
}
