import { expect } from 'vitest';
import { checkout, runAction, type Step } from '../support/action.ts';
import { startGitHub } from '../support/github.ts';
import { git, guides, Project, scenario } from '../support/project.ts';

/** A site of guides, and a repository on the stand-in for GitHub that tracks it. Nothing is crawled yet. */
export async function hosted(settings: Record<string, unknown> = {}, topics = ['alpha', 'beta', 'gamma']) {
  const { project, ...rest } = await scenario(guides(...topics), settings);
  const remote = project.addRemote();
  const github = await startGitHub(remote);
  /** On a fresh runner, with the checkout that `init` asks for. */
  const attempt = (step: Step = {}) => runAction(github, { workspace: checkout(remote, { sparse: true }), ...step });
  return {
    ...rest,
    project,
    github,
    attempt,
    async run(step: Step = {}) {
      const result = await attempt(step);
      expect(result.code, result.log).toBe(0);
      return result;
    },
    onRemote: (...args: string[]) => git(remote, ...args),
    /** A page as a branch of the remote has it. */
    page: (name: string, branch = 'main') => git(remote, 'show', `${branch}:corpus/docs/${name}.md`),
    /** What the open pull request changes, as `M alpha.md`. */
    offered() {
      const { base, head } = github.pull;
      const diff = git(remote, 'diff', '--name-status', '--no-renames', `${base.ref}...${head.sha}`);
      return diff.replaceAll('corpus/docs/', '').replaceAll('\t', ' ').split('\n');
    },
    loseState: () => git(remote, 'update-ref', '-d', 'refs/freshcorpus/state/docs'),
    /** Someone else pushes to the default branch. */
    pushToMain(work: (clone: Project) => void) {
      const clone = Project.clone(remote);
      work(clone);
      clone.git('push');
    },
  };
}

/** The same with `review: true`, and the first pull request merged. */
export async function reviewed({ source = {}, ...settings }: Record<string, unknown> = {}, topics?: string[]) {
  const world = await hosted({ ...settings, source: { review: true, ...(source as object) } }, topics);
  await world.run();
  world.github.merge();
  return world;
}

export const BRANCH = 'freshcorpus/docs';

export function correct(clone: Project, name: string, wrong: string, right: string): void {
  const path = `corpus/docs/${name}.md`;
  clone.commit({ [path]: clone.read(path).replace(wrong, right) });
}

export function revert(clone: Project, name: string, base = 'origin/main'): void {
  clone.git('checkout', base, '--', `corpus/docs/${name}.md`);
  clone.git('commit', '--message', `Keep ${name} as it was`);
}
