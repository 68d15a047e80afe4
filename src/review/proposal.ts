import { FreshcorpusError } from '../base/errors.ts';
import { CAUSE_TRAILER } from '../corpus/change.ts';
import { sourceFolder } from '../corpus/paths.ts';
import { fetch, isShallow } from '../git/remote.ts';
import { GitError, type Repository } from '../git/repository.ts';
import { diffFiles, type FileChange, type Files, listFiles } from '../git/trees.ts';
import { BOT_EMAIL } from '../git/write.ts';

/** Marks the first commit of a proposal. */
const START_TRAILER = 'Freshcorpus-Proposal';
/** Points to an earlier proposal in which something was turned down. It lives here so as to outlast the state ref. */
const DECLINED_TRAILER = 'Freshcorpus-Declined';
const FORMAT = 1;
const LONGEST_CHAIN = 4096;

/** An earlier proposal: `closed` if all of it was turned down, `reverted` if only what reviewers took out of it. */
export interface Precedent {
  head: string;
  verdict: 'closed' | 'reverted';
}

export interface Proposed extends FileChange {
  byRules: boolean;
  /** When it was committed. */
  time: number;
}

/** The commits of a review branch, read back. */
export interface Proposal {
  head: string;
  start: string;
  /** What our own commits changed, taken together. */
  proposed: Map<string, Proposed>;
  /** What reviewers' commits changed, commit by commit. */
  edits: Map<string, FileChange[]>;
  /** The source's files at the head. */
  files: Files;
  /** The last commit that someone else made. With one, the branch may be added to but never rebuilt. */
  touchedAt?: string;
  /** Whether reviewers left changes that stand without ours. */
  hasOtherWork: boolean;
  precedents: Precedent[];
}

interface Commit {
  id: string;
  parents: string[];
  isOurs: boolean;
  time: number;
  message: string;
}

export function startTrailers(source: string, precedents: Precedent[]): string {
  const pointers = precedents.map(({ head, verdict }) => `${DECLINED_TRAILER}: ${head} ${verdict}\n`);
  return `${START_TRAILER}: ${source} v${FORMAT}\n${pointers.join('')}`;
}

/** Oldest first, from the proposal's start; nothing if that, or its parent, is not in this clone. */
async function readChain(repository: Repository, source: string, head: string): Promise<Commit[] | undefined> {
  const options = ['--first-parent', '--no-show-signature', '-z', `-${LONGEST_CHAIN}`, '--format=%H%n%P%n%ce%n%ct%n%B'];
  const log = (await repository.ask(['log', ...options, head, '--'])) ?? '';
  const commits = log.split('\0').map((entry): Commit => {
    const [id = '', parents = '', email, seconds, ...message] = entry.split('\n');
    return {
      id,
      parents: parents.split(' ').filter(Boolean),
      isOurs: email === BOT_EMAIL,
      time: Number(seconds) * 1000,
      message: message.join('\n'),
    };
  });
  const start = commits.findIndex(({ message }) => message.includes(`\n${START_TRAILER}: ${source} v`));
  return commits[start]?.parents[0] ? commits.slice(0, start + 1).reverse() : undefined;
}

async function obtainChain(repository: Repository, source: string, head: string): Promise<Commit[] | undefined> {
  const { remote } = repository;
  // A branch that forked before a shallow clone's tip would bring the whole history, unless it is fetched to a depth.
  // A partial clone fetches whatever it is asked about, so it is asked only afterwards.
  const needsDepth = await isShallow(repository);
  let chain = needsDepth && remote?.isPartial ? undefined : await readChain(repository, source, head);
  for (const limit of needsDepth ? [4, 64, LONGEST_CHAIN].map((depth) => [`--depth=${depth}`]) : [[]]) {
    if (chain || !remote) break;
    try {
      await fetch(repository, [...limit, head]);
    } catch (error) {
      // The heads of closed pull requests do not follow a repository that is copied elsewhere.
      if (error instanceof GitError && error.output.includes('not our ref')) return undefined;
      throw error;
    }
    chain = await readChain(repository, source, head);
  }
  return chain;
}

/** Nothing if the commits at `head` are not a proposal of ours. */
export async function readProposal(
  repository: Repository,
  source: string,
  head: string,
): Promise<Proposal | undefined> {
  const chain = await obtainChain(repository, source, head);
  const first = chain?.[0];
  if (!first) return undefined;
  if (!first.message.includes(`${START_TRAILER}: ${source} v${FORMAT}\n`)) {
    throw new FreshcorpusError(
      'config',
      `The review branch of ${source} was written by a newer freshcorpus. Upgrade this one.`,
    );
  }
  const proposed = new Map<string, Proposed>();
  const edits = new Map<string, FileChange[]>();
  // A merge only brings the base in.
  for (const { id, parents, time, message } of chain.filter((commit) => commit.parents.length === 1)) {
    // The trailer, unlike the committer, survives a reviewer's rebase.
    const cause = new RegExp(`^${CAUSE_TRAILER}: (\\w+)$`, 'm').exec(message)?.[1];
    for (const change of await diffFiles(repository, parents[0] ?? '', id)) {
      const { path } = change;
      const { before } = proposed.get(path) ?? edits.get(path)?.[0] ?? change;
      if (cause && path.startsWith(`${sourceFolder(source)}/`))
        proposed.set(path, { ...change, before, time, byRules: cause === 'rules' });
      else edits.set(path, [...(edits.get(path) ?? []), change]);
    }
  }
  const files = await listFiles(repository, head, sourceFolder(source));
  const standsAlone = ([path, steps]: [string, FileChange[]]): boolean => {
    const ours = proposed.get(path);
    return ours ? Boolean(ours.before && ours.after) && !files.has(path) : steps[0]?.before !== steps.at(-1)?.after;
  };
  const pointers = first.message.matchAll(new RegExp(`^${DECLINED_TRAILER}: ([0-9a-f]+) (closed|reverted)$`, 'gm'));
  return {
    head,
    start: first.id,
    proposed: new Map([...proposed].filter(([, { before, after }]) => before !== after)),
    edits,
    files,
    touchedAt: chain.findLast((commit) => !commit.isOurs)?.id,
    hasOtherWork: [...edits].some(standsAlone),
    precedents: [...pointers].map(([, id = '', verdict]) => ({ head: id, verdict: verdict as Precedent['verdict'] })),
  };
}
