import pMap from 'p-map';
import { type Page, parsePage } from '../corpus/page.ts';
import type { Blobs } from '../git/blobs.ts';
import type { FileChange, Files } from '../git/trees.ts';

type Version = Pick<Page, 'url' | 'contentHash' | 'contentChangedTime'>;

/** Knows files by what the site said, so that a person's correction or a later timestamp is no new version. */
export class Versions {
  private readonly blobs: Blobs;
  private readonly known = new Map<string, Version>();

  constructor(blobs: Blobs) {
    this.blobs = blobs;
  }

  /** Reads both sides of these changes, and the same paths in other trees. In bulk, for a clone may have to fetch them. */
  async load(changes: Iterable<FileChange>, ...trees: Files[]): Promise<void> {
    const paths = new Map<string, string>();
    for (const { path, before, after } of changes) {
      for (const blob of [before, after, ...trees.map((files) => files.get(path))])
        if (blob && !this.known.has(blob)) paths.set(blob, path);
    }
    const read = async ([blob, path]: [string, string]): Promise<void> => {
      const { url, contentHash, contentChangedTime } = parsePage(path, await this.blobs.read(blob)) ?? {};
      this.known.set(blob, { url, contentHash, contentChangedTime });
    };
    await pMap(paths, read, { concurrency: 1000 });
  }

  of(blob: string | undefined): Version {
    return this.known.get(blob ?? '') ?? {};
  }

  areSame(a: string | undefined, b: string | undefined): boolean {
    const [first, second] = [this.of(a), this.of(b)];
    return a === b || (!!first.contentHash && first.contentHash === second.contentHash && first.url === second.url);
  }
}
