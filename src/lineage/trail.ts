import { diffSections } from '../changes/sections.ts';
import { type Page, parsePage } from '../corpus/page.ts';
import { sourceFolder } from '../corpus/paths.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Repository } from '../git/repository.ts';
import { diffFiles } from '../git/trees.ts';
import { causeIn, isHandMade } from './cause.ts';
import { type Entry, readLog } from './log.ts';
import { findMoves } from './moves.ts';
import { sourceOf } from './paths.ts';
import type { ChangedPage, PageVersion } from './results.ts';

export interface File {
  path: string;
  blob: string;
}

/** What one commit did to a page. */
export interface Step {
  entry: Entry;
  before?: File;
  after?: File;
}

export async function readPage(blobs: Blobs, file: File | undefined): Promise<Page | undefined> {
  return file && (parsePage(file.path, await blobs.read(file.blob)) ?? { title: '', markdown: '' });
}

/** How a page differs between two files, either of which may be absent. */
export async function describeChange(
  blobs: Blobs,
  files: Omit<Step, 'entry'>,
): Promise<{ change: Omit<ChangedPage, 'source'>; before?: Page; after?: Page }> {
  const [before, after] = await Promise.all([readPage(blobs, files.before), readPage(blobs, files.after)]);
  const { url = '', title = '' } = after ?? before ?? {};
  const isMoved = before && after && (files.before?.path !== files.after?.path || before.url !== after.url);
  const sections = before && after ? diffSections(before.markdown, after.markdown) : [];
  const change = {
    kind: !before ? 'added' : !after ? 'removed' : isMoved ? 'moved' : 'changed',
    url,
    path: (files.after ?? files.before)?.path ?? '',
    moved_from: (isMoved && (before.url ?? files.before?.path)) || null,
    title,
    content_changed_time: after?.contentChangedTime ?? null,
    sections: sections.map(({ heading, kind }) => ({ heading, kind })),
  } as const;
  return { change, before, after };
}

/** Follows pages through a branch's commits, across moves. */
export class Trail {
  private readonly repository: Repository;
  private readonly blobs: Blobs;

  constructor(repository: Repository, blobs: Blobs) {
    this.repository = repository;
    this.blobs = blobs;
  }

  /** The steps of the page that is at this path, or last was. Newest first. */
  async steps(tip: string, start: string): Promise<Step[]> {
    const steps: Step[] = [];
    let from: { commit?: string; path: string } = { commit: tip, path: await this.lastPath(tip, start) };
    while (from.commit) {
      const { commit, path } = from;
      from = { path };
      for (const entry of await readLog(this.repository, [commit], [path])) {
        const { before, after } = entry.changes.find((change) => change.path === path) ?? {};
        const file = (blob: string | undefined): File | undefined => (blob ? { path, blob } : undefined);
        const origin = before ? undefined : (await this.movesIn(entry, path)).get(path);
        if (before || after) steps.push({ entry, before: origin ?? file(before), after: file(after) });
        if (!origin) continue;
        from = { commit: entry.parents[0], path: origin.path };
        break;
      }
    }
    return steps;
  }

  async version({ entry, ...files }: Step): Promise<PageVersion> {
    const { change, before, after } = await describeChange(this.blobs, files);
    return {
      commit: entry.id,
      time: new Date(entry.time).toISOString(),
      cause: isHandMade(before, after) ? 'person' : causeIn(await this.messagesOf(entry, change.path), change.path),
      ...change,
      content_hash: after?.contentHash ?? null,
      source_modified_time: after?.sourceModifiedTime ?? null,
    };
  }

  /** Where a page went, if the last that happened at its path was a move away. */
  private async lastPath(tip: string, start: string): Promise<string> {
    const passed = new Set<string>();
    let path = start;
    while (!passed.has(path)) {
      passed.add(path);
      const [entry] = await readLog(this.repository, ['-1', tip], [path]);
      if (!entry || entry.changes[0]?.after) break;
      path = [...(await this.movesIn(entry, path))].find(([, origin]) => origin.path === path)?.[0] ?? path;
    }
    return path;
  }

  /** The moves that a commit made in the source of `path`: each former file, by its new path. */
  private async movesIn(entry: Entry, path: string): Promise<Map<string, File>> {
    const [parent] = entry.parents;
    if (!parent) return new Map();
    const folder = sourceFolder(sourceOf(path));
    const changes = await diffFiles(this.repository, parent, entry.id, folder);
    const moves = await findMoves(this.blobs, changes, await this.messagesOf(entry, folder));
    const blobs = new Map(changes.map((change) => [change.path, change.before ?? '']));
    return new Map([...moves].map(([to, from]) => [to, { path: from, blob: blobs.get(from) ?? '' }]));
  }

  /** A merge's own message says nothing of the pages: the commits that it brought do. */
  private async messagesOf({ id, parents, message }: Entry, path: string): Promise<string> {
    if (parents.length < 2) return message;
    return this.repository.run(['log', '--format=%B', `${parents[0]}..${id}`, '--', path]);
  }
}
