import { FreshcorpusError } from '../base/errors.ts';
import { requestUrl } from '../base/url.ts';
import { sourcesOf } from '../config/scope.ts';
import { parsePage } from '../corpus/page.ts';
import { CORPUS, isPagePath, pagePath } from '../corpus/paths.ts';
import { listTree } from '../git/trees.ts';
import { sourceOf } from '../lineage/paths.ts';
import type { PageText, ReadOptions } from '../query/results.ts';
import { catchUp, newestCommit, timesInFile } from './cite.ts';
import { resolveMoment } from './history.ts';
import { checkTiming } from './search.ts';
import { pageTimes } from './times.ts';
import type { Workspace } from './workspace.ts';

/** A whole page, by its URL or its file's path: from git, or with `live` from its site. Writes nothing. */
export async function read(workspace: Workspace, address: string, options: ReadOptions = {}): Promise<PageText> {
  const { asOf, live, within } = options;
  checkTiming(options);
  if (live) return readLive(workspace, address, within);
  const page = await (asOf === undefined
    ? readCurrent(workspace, address)
    : readAt(workspace, address, await resolveMoment(workspace, asOf)));
  if (page) return page;
  const when = asOf === undefined ? '' : ` as of ${asOf}`;
  throw new FreshcorpusError('usage', `The corpus has no page at ${address}${when}. Search for it, or fetch it live.`);
}

function pathsOf({ config }: Workspace, address: string): string[] {
  if (address.startsWith(`${CORPUS}/`) && isPagePath(address) && !address.includes('/../')) return [address];
  const url = requestUrl(address) ?? address;
  return sourcesOf(config, url).map(({ name }) => pagePath(name, url));
}

async function readAt(
  workspace: Workspace,
  address: string,
  commit: string | undefined,
): Promise<PageText | undefined> {
  const paths = pathsOf(workspace, address);
  const [file] = commit ? await listTree(workspace.repository, [commit, '--', ...paths]) : [];
  const page = file?.type === 'blob' && parsePage(file.path, await workspace.blobs.read(file.id));
  if (!commit || !page) return undefined;
  const { url = '', title, markdown: text } = page;
  return { url, title, source: sourceOf(file.path), path: file.path, commit, ...timesInFile(page), text };
}

async function readCurrent(workspace: Workspace, address: string): Promise<PageText | undefined> {
  await catchUp(workspace);
  const page = await readAt(workspace, address, await newestCommit(workspace));
  const times = page && (await pageTimes(workspace, [page])).get(page.path);
  if (!times) return page;
  // The index may hold another version than git does.
  const isIndexed = times.content_changed_time === page.content_changed_time;
  const { retrieved_time, queryable_time, stale } = times;
  return { ...page, retrieved_time, queryable_time: isIndexed ? queryable_time : null, stale };
}

async function readLive(workspace: Workspace, url: string, seconds: number | undefined): Promise<PageText> {
  const [source] = sourcesOf(workspace.config, url);
  const { Lookout } = await import('./lookout.ts');
  const lookout = new Lookout(workspace, { seconds, afresh: true });
  const [sighting, stored] = await Promise.all([lookout.look(source, url), readCurrent(workspace, url)]).finally(() =>
    lookout.close(),
  );
  if ('reason' in sighting) {
    const { kind: outcome, reason } = sighting;
    if (stored) return { ...stored, stale: true, live: { url, outcome, reason } };
    throw new FreshcorpusError('site', `${url} is not in the corpus, and gives no page: ${reason.replace(/\.$/, '')}.`);
  }
  const { kind, path, page } = sighting;
  const checked = { retrieved_time: new Date().toISOString(), stale: false };
  if (kind === 'unchanged' && stored?.path === path) return { ...stored, ...checked, live: { url, outcome: kind } };
  return {
    ...{ url: page.url ?? url, title: page.title, source: source.name, path, commit: null },
    ...timesInFile(page),
    ...checked,
    text: page.markdown,
    live: { url, outcome: source.review ? 'unreviewed' : 'changed' },
  };
}
