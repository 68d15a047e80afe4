import { FreshcorpusError } from '../base/errors.ts';
import { scopeOf } from '../config/scope.ts';
import type { Source } from '../config/types.ts';
import { parsePage } from '../corpus/page.ts';
import { isPagePath, sourceFolder } from '../corpus/paths.ts';
import { listFiles } from '../git/trees.ts';
import { targetAt } from '../sync/target.ts';
import type { Workspace } from './workspace.ts';

const SAMPLE = 20;

/** A source that was renamed in the config alone would be crawled anew, and every page be indexed twice. */
export async function checkNotRenamed(
  { repository, config, blobs }: Workspace,
  source: Source,
  base: string | undefined,
): Promise<void> {
  const folders = base ? [...(await targetAt(repository, base)).trees.keys()] : [];
  if (folders.includes(source.name)) return;
  const scope = scopeOf(source);
  for (const name of folders.filter((folder) => !config.sources.some((other) => other.name === folder))) {
    const files = [...(await listFiles(repository, base, sourceFolder(name)))].filter(([path]) => isPagePath(path));
    const pages = await Promise.all(
      files.slice(0, SAMPLE).map(async ([path, blob]) => parsePage(path, await blobs.read(blob))),
    );
    if (!pages.some((page) => page?.contentHash && page.url && scope.includes(page.url))) continue;
    const [from, to] = [sourceFolder(name), sourceFolder(source.name)];
    throw new FreshcorpusError(
      'config',
      `Its pages are already in ${from}. If the source was renamed, run "git mv ${from} ${to}" and commit.`,
    );
  }
}
