import pMap from 'p-map';
import { FreshcorpusError } from '../base/errors.ts';
import { compare } from '../base/text.ts';
import { requestUrl } from '../base/url.ts';
import { diffSections } from '../changes/sections.ts';
import { selectSources } from '../config/load.ts';
import { scopeOf } from '../config/scope.ts';
import type { Config } from '../config/types.ts';
import { CORPUS, isPagePath, pagePath, sourceFolder } from '../corpus/paths.ts';
import { diffFiles, type FileChange, listFiles, listTree } from '../git/trees.ts';
import { Past } from '../lineage/moments.ts';
import { findMoves } from '../lineage/moves.ts';
import { sourceOf } from '../lineage/paths.ts';
import type { Changes, History, PageDiff, PageVersion, Snapshot } from '../lineage/results.ts';
import { readTips } from '../lineage/tips.ts';
import { describeChange, readPage, type Step, Trail } from '../lineage/trail.ts';
import type { Workspace } from './workspace.ts';

const CHANGES_LISTED = 500;

async function pastOf(workspace: Workspace): Promise<Past> {
  const { repository, isStoreShared } = workspace;
  const branch = await workspace.branch();
  // A shared store may serve commits that this clone has not seen. Offline, the clone's own will do.
  if (isStoreShared) await branch.sharedTip().catch(() => {});
  const { newest } = await readTips(repository, { branch: branch.name, followsRemote: false });
  if (!newest) throw new FreshcorpusError('usage', `The branch ${branch.name} has no commit yet, so no history.`);
  return new Past(repository, newest);
}

/** The files that an address may have had, likeliest first. A page may have left its source's scope since. */
function candidatePaths({ sources }: Config, address: string): string[] {
  if (address.startsWith(`${CORPUS}/`) && isPagePath(address) && !address.includes('/../')) return [address];
  const url = requestUrl(address);
  if (!url) throw new FreshcorpusError('usage', `"${address}" is neither a web address nor a file under ${CORPUS}/.`);
  const host = (link: string): string => new URL(link).hostname.replace(/^www\./, '');
  const owners = new Set([
    ...sources.filter((source) => scopeOf(source).includes(url)),
    ...sources.filter((source) => host(source.urls[0]) === host(url)),
  ]);
  const twin = url.endsWith('/') ? url.slice(0, -1) : `${url}/`;
  return [url, twin].flatMap((spelling) => [...owners].map(({ name }) => pagePath(name, spelling)));
}

async function follow(
  workspace: Workspace,
  url: string,
): Promise<{ past: Past; trail: Trail; steps: [Step, ...Step[]] }> {
  const paths = candidatePaths(workspace.config, url);
  const past = await pastOf(workspace);
  await past.complete();
  const trail = new Trail(workspace.repository, workspace.blobs);
  for (const path of paths) {
    const [last, ...earlier] = await trail.steps(past.tip, path);
    if (last) return { past, trail, steps: [last, ...earlier] };
  }
  const remedy = past.notices[0] ?? 'Check the address, or run "freshcorpus refresh".';
  throw new FreshcorpusError('usage', `The corpus has no version of ${url}. ${remedy}`);
}

/** Every version of a page that the corpus branch has held. `url` may be a former address, or a file's path. */
export async function history(workspace: Workspace, url: string): Promise<History> {
  const { past, trail, steps } = await follow(workspace, url);
  const isWhole = await past.complete();
  const versionOf = async (step: Step): Promise<PageVersion> => {
    const version = await trail.version(step);
    // git credits every file to the commit at which a shallow clone ends.
    return isWhole || step.entry.parents.length > 0 ? version : { ...version, kind: 'oldest', cause: 'unknown' };
  };
  const versions = await pMap(steps, versionOf, { concurrency: 8 });
  const { url: address = url, path = '' } = versions[0] ?? {};
  return { url: address, path, source: sourceOf(path), versions, notices: past.notices };
}

/** How a page differs between two moments. `to` defaults to now, and `from` to just before the last change. */
export async function diff(
  workspace: Workspace,
  url: string,
  range: { from?: string; to?: string } = {},
): Promise<PageDiff> {
  const { repository, blobs } = workspace;
  const { past, trail, steps } = await follow(workspace, url);
  const paths = [...new Set(steps.flatMap(({ before, after }) => [after?.path ?? [], before?.path ?? []].flat()))];
  /** The steps that a commit's history holds are the last so many. */
  const stepsUpTo = async (commit: string | undefined): Promise<Step[]> => {
    const touching = commit ? await repository.run(['rev-list', '--full-history', commit, '--', ...paths]) : '';
    const newest = steps.findIndex(({ entry }) => entry.id === commit || touching.includes(entry.id));
    return newest === -1 ? [] : steps.slice(newest);
  };
  const pageAt = async (commit: string | undefined): Promise<[Snapshot | null, string]> => {
    const entries = commit ? await listTree(repository, [commit, '--', ...paths]) : [];
    const own = (await stepsUpTo(commit))[0]?.after?.path;
    const entry = entries.find(({ path }) => path === own) ?? entries[0];
    const page = await readPage(blobs, entry && { path: entry.path, blob: entry.id });
    if (!commit || !entry || !page) return [null, ''];
    const { url: address = '', title, contentChangedTime = null } = page;
    return [{ commit, url: address, path: entry.path, title, content_changed_time: contentChangedTime }, page.markdown];
  };

  const end = range.to === undefined ? steps[0].entry.id : await past.commitAt(range.to, 'end');
  const upToEnd = await stepsUpTo(end);
  const start = range.from === undefined ? upToEnd[0]?.entry.parents[0] : await past.commitAt(range.from, 'start');
  if (!start && !(await past.complete()))
    throw new FreshcorpusError('git', `The version to compare with is not within reach. ${past.notices.join(' ')}`);
  const [[from, before], [to, after], upToStart] = await Promise.all([pageAt(start), pageAt(end), stepsUpTo(start)]);
  const between = steps.filter((step) => upToEnd.includes(step) !== upToStart.includes(step));
  const versions = await pMap(between, (step) => trail.version(step), { concurrency: 8 });
  return {
    url: (to ?? from)?.url || url,
    from,
    to,
    causes: [...new Set(versions.map(({ cause }) => cause))],
    sections: diffSections(before, after),
    notices: past.notices,
  };
}

/** The pages that differ between a moment and now, each with the sections that do. */
export async function changesSince(
  workspace: Workspace,
  since: string,
  { source }: { source?: string } = {},
): Promise<Changes> {
  const { repository, blobs, config } = workspace;
  if (source !== undefined) selectSources(config, source);
  const folder = source === undefined ? CORPUS : sourceFolder(source);
  const past = await pastOf(workspace);
  const from = await past.commitAt(since, 'start');
  const all: FileChange[] = from
    ? await diffFiles(repository, from, past.tip, folder)
    : [...(await listFiles(repository, past.tip, folder))].map(([path, after]) => ({ path, after }));
  const files = new Map(all.filter(({ path }) => isPagePath(path)).map((change) => [change.path, change]));
  const messages = from ? await repository.run(['log', '--format=%B', `${from}..${past.tip}`, '--', folder]) : '';
  const moves = await findMoves(blobs, [...files.values()], messages);
  const origins = new Set(moves.values());
  const paths = [...files.keys()].filter((path) => !origins.has(path)).sort(compare);
  const pages = await Promise.all(
    paths.slice(0, CHANGES_LISTED).map(async (path) => {
      const origin = moves.get(path) ?? path;
      const [before, after] = [files.get(origin)?.before, files.get(path)?.after];
      const { change } = await describeChange(blobs, {
        before: before ? { path: origin, blob: before } : undefined,
        after: after ? { path, blob: after } : undefined,
      });
      return { source: sourceOf(path), ...change };
    }),
  );
  return { from: from ?? null, to: past.tip, pages, omitted: paths.length - pages.length, notices: past.notices };
}

/** The commit that a ref names, or at which the corpus branch stood at a time. A date stands for the end of its day. */
export async function resolveMoment(workspace: Workspace, moment: string): Promise<string> {
  const commit = await (await pastOf(workspace)).commitAt(moment, 'end');
  if (commit) return commit;
  throw new FreshcorpusError('usage', `The corpus branch has no commit as old as ${moment}. Name a later time.`);
}
