import { FreshcorpusError } from '../base/errors.ts';
import type { Source } from '../config/types.ts';
import type { Destination } from '../corpus/destination.ts';
import { directDestination } from '../corpus/direct.ts';
import { sourceFolder } from '../corpus/paths.ts';
import { diffFiles, listFiles } from '../git/trees.ts';
import { Pulls } from '../github/pulls.ts';
import type { Forum } from '../review/branch.ts';
import { describeChanges } from './describe.ts';
import type { Workspace } from './workspace.ts';

export const REVIEW_PURPOSE = 'A source with "review: true"';

/** Where a source's changes go, given the corpus branch's commit. */
export async function destinationOf(
  workspace: Workspace,
  source: Source,
  base: string | undefined,
): Promise<Destination> {
  const { repository, blobs, states, publishing } = workspace;
  const [branch, baseFiles, state] = await Promise.all([
    workspace.branch(),
    listFiles(repository, base, sourceFolder(source.name)),
    states.load(source.name),
  ]);
  if (!source.review) return directDestination(branch, source.name, base, baseFiles, state);
  if (!base)
    throw new FreshcorpusError('git', `There is nothing to review against: make a first commit on ${branch.name}.`);

  const [{ ReviewBranch, reviewBranchName }, { reviewDestination }] = await Promise.all([
    import('../review/branch.ts'),
    import('../review/destination.ts'),
  ]);
  const forum: Forum | undefined =
    publishing === 'local'
      ? undefined
      : {
          pulls: new Pulls(workspace.github(REVIEW_PURPOSE), reviewBranchName(source.name), branch.name),
          shareBase: () => shareBase(workspace, source, base),
        };
  return reviewDestination(
    {
      blobs,
      branch: new ReviewBranch(repository, source, base, forum),
      base: baseFiles,
      describe: (changes, next) => describeChanges(workspace, source, changes, next),
    },
    state,
  );
}

async function shareBase(workspace: Workspace, { name }: Source, base: string): Promise<boolean> {
  const branch = await workspace.branch();
  // A clone's own unpushed commits would otherwise show up in the pull request.
  if (workspace.publishing === 'push') await branch.publish(name, base, []);
  const tip = await branch.sharedTip();
  if (!tip) await branch.ensureShared(base);
  return !tip || (await diffFiles(workspace.repository, base, tip, sourceFolder(name))).length === 0;
}
