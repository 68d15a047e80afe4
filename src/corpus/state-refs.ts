import type { Blobs } from '../git/blobs.ts';
import { fetch, push } from '../git/remote.ts';
import type { Repository } from '../git/repository.ts';
import { writeCommit } from '../git/write.ts';
import { emptyState, formatState, parseState, type SourceState } from './state.ts';

const LOCAL = 'refs/freshcorpus/state';
/** The remote's state refs, as last fetched or pushed. */
const TRACKING = 'refs/freshcorpus/remote-state';
const STATE_FILE = 'state.json';

/** Where a source's state may be: this clone's own, and the remote's. */
export function stateRefs(source: string): [own: string, tracking: string] {
  return [`${LOCAL}/${source}`, `${TRACKING}/${source}`];
}

/** Keeps each source's state as one parentless commit, off every branch. */
export class StateRefs {
  private readonly repository: Repository;
  private readonly blobs: Blobs;
  /** Each source's latest state by its blob, for a large one takes a while to parse. */
  private readonly parsed = new Map<string, { id: string; state: SourceState }>();
  private fetching?: Promise<boolean>;

  constructor(repository: Repository, blobs: Blobs) {
    this.repository = repository;
    this.blobs = blobs;
  }

  /** Brings the remote's states here, once. False if it could not be reached, which for a cache is no error. */
  fetch(): Promise<boolean> {
    this.fetching ??= this.repository.remote
      ? fetch(this.repository, ['--prune', `+${LOCAL}/*:${TRACKING}/*`]).then(
          () => true,
          () => false,
        )
      : Promise.resolve(true);
    return this.fetching;
  }

  /** The later of this clone's state and the remote's, as last fetched. */
  async load(source: string): Promise<SourceState> {
    const ids = await Promise.all(stateRefs(source).map((ref) => this.repository.resolve(`${ref}:${STATE_FILE}`)));
    const held = this.parsed.get(source);
    let latest = emptyState();
    for (const id of new Set(ids.filter((found) => found !== undefined))) {
      const state = id === held?.id ? held.state : parseState(await this.blobs.read(id).then(String, () => ''));
      if (!state || state.savedAt <= latest.savedAt) continue;
      latest = state;
      this.parsed.set(source, { id, state });
    }
    return latest;
  }

  async save(source: string, unsaved: SourceState): Promise<void> {
    // Later than the state it grew from, even if another machine's clock runs ahead.
    const state = { ...unsaved, savedAt: Math.max(Date.now(), unsaved.savedAt + 1) };
    const file = { path: STATE_FILE, after: this.blobs.add(formatState(state)) };
    // Being in this commit's tree is what keeps drafts from garbage collection, and takes them to the next runner.
    const drafts = state.drafts.map((path) => ({ path, after: state.pages.get(path)?.blob }));
    await this.blobs.flush();
    const commit = await writeCommit(this.repository, {
      message: `Crawl state of ${source}\n`,
      parents: [],
      changes: [file, ...drafts],
    });
    await this.repository.run(['update-ref', `${LOCAL}/${source}`, commit]);
    // An unfinished crawl goes on changing its state.
    if (state.drafts.length === 0) this.parsed.set(source, { id: file.after, state });
  }

  /** If another run has pushed its state meanwhile, that one stands: either is right. */
  async push(source: string): Promise<void> {
    const [ref, tracking] = stateRefs(source);
    const [commit, lease = ''] = await Promise.all([ref, tracking].map((name) => this.repository.resolve(name)));
    if (commit && (await push(this.repository, { ref, commit, lease }))) {
      await this.repository.run(['update-ref', tracking, commit]);
    }
  }
}
