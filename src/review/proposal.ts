import { FreshcorpusError } from '../base/errors.ts';
import { CAUSE_TRAILER } from '../corpus/change.ts';
import { sourceFolder } from '../corpus/paths.ts';
import { fetch, isShallow } from '../git/remote.ts';
import type { Repository } from '../git/repository.ts';
import { diffFiles, type FileChange, type Files, listFiles } from '../git/trees.ts';
import { BOT_EMAIL } from '../git/write.ts';

/** Marks the first commit of a proposal. */
const START_TRAILER = 'Freshcorpus-Proposal';
/** Points to an earlier proposal in which something was turned down. It lives here so as to outlast the state ref. */
const DECLINED_TRAILER = 'Freshcorpus-Declined';
const FORMAT = 1;
const DEPTHS = [4, 64, 1024];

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
  /** The source's files at the head, reviewers' edits included. */
  files: Files;
  /** Someone else has committed, so the branch may be added to but never rebuilt. */
  isTouched: boolean;
  /** Whether their commits leave changes to files that we did not propose. */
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

/** Oldest first, from the proposal's start; nothing if that, or its parent, is not within reach. */
async function readChain(
  repository: Repository,
  source: string,
  head: string,
  depth: number,
): Promise<Commit[] | undefined> {
  const log = await repository.ask([
    'log',
    '--first-parent',
    '-z',
    `-${depth}`,
    '--format=%H%n%P%n%ce%n%ct%n%B',
    head,
    '--',
  ]);
  const commits = (log ?? '').split('\0').map((entry): Commit => {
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
  const present = await readChain(repository, source, head, Math.max(...DEPTHS));
  if (present || !repository.remote) return present;
  if (!(await isShallow(repository))) {
    await fetch(repository, [head]);
    return readChain(repository, source, head, Math.max(...DEPTHS));
  }
  // Without a depth, a branch that forked before a shallow clone's tip would bring the whole history.
  for (const depth of DEPTHS) {
    await fetch(repository, [`--depth=${depth}`, head]);
    const chain = await readChain(repository, source, head, depth);
    if (chain) return chain;
  }
  return undefined;
}

/** Nothing if the commits at `head` are not a proposal of ours. */
export async function readProposal(
  repository: Repository,
  source: string,
  head: string,
): Promise<Proposal | undefined> {
  const chain = await obtainChain(repository, source, head);
  const [first] = chain ?? [];
  if (!chain || !first) return undefined;
  if (!first.message.includes(`${START_TRAILER}: ${source} v${FORMAT}\n`)) {
    throw new FreshcorpusError(
      'config',
      `The review branch of ${source} was written by a newer freshcorpus. Upgrade this one.`,
    );
  }
  const proposed = new Map<string, Proposed>();
  const theirs = new Map<string, FileChange>();
  // A merge only brings the base in.
  for (const { id, parents, time, message } of chain.filter((commit) => commit.parents.length === 1)) {
    // The trailer, unlike the committer, survives a reviewer's rebase.
    const cause = new RegExp(`^${CAUSE_TRAILER}: (\\w+)$`, 'm').exec(message)?.[1];
    for (const change of await diffFiles(repository, parents[0] ?? '', id)) {
      const { before } = (cause ? proposed : theirs).get(change.path) ?? change;
      if (cause && change.path.startsWith(`${sourceFolder(source)}/`))
        proposed.set(change.path, { ...change, before, time, byRules: cause === 'rules' });
      else theirs.set(change.path, { ...change, before });
    }
  }
  const pointers = first.message.matchAll(new RegExp(`^${DECLINED_TRAILER}: ([0-9a-f]+) (closed|reverted)$`, 'gm'));
  return {
    head,
    start: first.id,
    proposed: new Map([...proposed].filter(([, { before, after }]) => before !== after)),
    files: await listFiles(repository, head, sourceFolder(source)),
    isTouched: chain.some((commit) => !commit.isOurs),
    hasOtherWork: [...theirs.values()].some(({ path, before, after }) => !proposed.has(path) && before !== after),
    precedents: [...pointers].map(([, id = '', verdict]) => ({ head: id, verdict: verdict as Precedent['verdict'] })),
  };
}

/** Whether a reviewer put this file back as it was. */
export function isReverted({ files }: Proposal, { path, before }: Proposed): boolean {
  return files.get(path) === before;
}
