import { sum } from '../base/collections.ts';
import { FreshcorpusError } from '../base/errors.ts';
import { Overlay } from '../query/overlay.ts';
import type { Findings } from '../query/results.ts';
import { spending } from '../report/cost.ts';
import type { Tally } from '../sync/apply.ts';
import { noteOf, readMarks, type SourceRecord } from '../sync/notes.ts';
import { SourceSync } from '../sync/sync.ts';
import { targetAt } from '../sync/target.ts';
import { citeAt } from './cite.ts';
import { resolveMoment } from './history.ts';
import type { Finder } from './search.ts';
import type { Workspace } from './workspace.ts';

/** Up to this many chunks, keywords rank exactly as in a fresh build. Their text takes about a second to copy. */
const KEYWORD_SAMPLE = 20_000;

/**
 * Searches the index as it would stand at a commit, by running the ordinary sync against an overlay. Sources that are
 * not `wanted` count only towards the weight of keywords, so nothing of theirs is embedded.
 */
export async function searchAsOf(
  workspace: Workspace,
  records: Map<string, SourceRecord>,
  find: Finder,
  moment: string,
  wanted: string[],
): Promise<Findings> {
  const commit = await resolveMoment(workspace, moment);
  const { repository, blobs, config, progress } = workspace;
  const [target, base] = await Promise.all([targetAt(repository, commit), workspace.store()]);
  const absent = wanted.find((source) => !target.trees.has(source));
  if (absent !== undefined || target.trees.size === 0) {
    const what = absent === undefined ? 'no pages' : `no source "${absent}"`;
    throw new FreshcorpusError(
      'usage',
      `The corpus had ${what} at commit ${commit.slice(0, 7)}. "git log -- corpus" shows its history.`,
    );
  }

  const store = await Overlay.open(base, KEYWORD_SAMPLE);
  try {
    const tallies: Tally[] = [];
    const total = (field: keyof Tally): number => sum(tallies, (tally) => tally[field]);
    const embedder = workspace.embedder();
    const context = { repository, blobs, store, progress, records, target, retarget: async () => target };
    for (const source of new Set([...target.trees.keys(), ...records.keys()])) {
      // A run that is writing to the store need not be waited for, though its record cannot be trusted.
      const marks = [...(await readMarks(base, source))];
      await store.putNotes(marks.map(([run, mark]) => noteOf('mark', source, run, { ...mark, renewed: 0 })));
      const metadata = config.sources.find(({ name }) => name === source)?.metadata ?? {};
      const isWanted = wanted.length === 0 || wanted.includes(source);
      const sync = new SourceSync(
        { ...context, embedder: isWanted ? embedder : { ...embedder, hasVectors: false } },
        {
          source,
          settings: settingsOf(records.get(source) ?? { repository: '', branch: '', metadata }),
          budget: config.embedding.maxTokensPerRun - total('tokensEmbedded'),
        },
      );
      await sync.run();
      tallies.push(sync.tally);
    }
    const embedded = spending(total('chunksEmbedded'), total('tokensEmbedded'), embedder.price);
    return { results: await citeAt(store, commit, await find(store)), as_of: { commit, embedded } };
  } finally {
    await store.close();
  }
}

type Settings = Pick<SourceRecord, 'repository' | 'branch' | 'metadata'>;

const settingsOf = ({ repository, branch, metadata }: Settings): Settings => ({ repository, branch, metadata });
