import { batches, batchesByWeight, collect } from '../base/collections.ts';
import { type Page, parsePage } from '../corpus/page.ts';
import type { Blobs } from '../git/blobs.ts';
import type { FileChange } from '../git/trees.ts';
import type { Store } from '../store/store.ts';
import { type PageRecord, readPageRecords } from './notes.ts';
import { type PagePlan, planPage, type Recipe } from './plan.ts';

/** The files of one source that need comparing with the store. */
export interface Job {
  recipe: Recipe;
  /** Those that exist come first, so that a moved page finds its vectors before they go. */
  files: Pick<FileChange, 'path' | 'after'>[];
  /** The store holds nothing of this source, and need not be asked. */
  isNew: boolean;
  /** A crash may have hidden chunks from the store's filters. */
  isInDoubt: boolean;
}

export interface FilePlan extends PagePlan {
  path: string;
  blob?: string;
  /** Absent if the file is gone or is not text. */
  page?: Page;
  record?: PageRecord;
}

interface LoadedFile {
  path: string;
  blob?: string;
  content?: Buffer;
}

const FILES_PER_READ = 400;
const BYTES_PER_QUERY = 600_000;
/** One request to the embedder, so that whatever has been paid for can be stored. */
const WRITES_PER_WINDOW = 256;

export async function* loadFiles(blobs: Blobs, files: Job['files']): AsyncGenerator<LoadedFile[]> {
  for (const group of batches(files, FILES_PER_READ)) {
    const loaded = await Promise.all(
      group.map(async ({ path, after }) => ({
        path,
        blob: after,
        content: after ? await blobs.read(after) : undefined,
      })),
    );
    yield* batchesByWeight(loaded, BYTES_PER_QUERY, (file) => file.content?.length ?? 0);
  }
}

/** Plans a job a window of files at a time, so that memory does not grow with the source. Writes nothing. */
export async function* planWindows(store: Store, blobs: Blobs, job: Job): AsyncGenerator<FilePlan[]> {
  const { recipe, isNew } = job;
  const { source } = recipe;
  for await (const files of loadFiles(blobs, job.files)) {
    const paths = files.map(({ path }) => path);
    const [{ chunkPage }, stored, records] = await Promise.all([
      import('../chunk/chunk.ts'),
      isNew ? [] : collect(store.chunks({ source, paths })),
      isNew ? undefined : readPageRecords(store, source, paths),
    ]);
    const byPath = Map.groupBy(stored, (chunk) => chunk.path);

    const plans = files.map(({ path, blob, content }) => {
      const page = content && parsePage(path, content);
      // A file that is not text has no chunks, as in a fresh build.
      const plan = planPage(recipe, path, page, page ? chunkPage(page) : [], byPath.get(path) ?? []);
      return { ...plan, path, blob, page, record: records?.get(path) };
    });
    yield* batchesByWeight(plans, WRITES_PER_WINDOW, (plan) => plan.writes.length);
  }
}
