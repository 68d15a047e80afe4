import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { bundleFile } from '../base/bundle.ts';
import { FreshcorpusError } from '../base/errors.ts';
import { readConfigText } from '../config/load.ts';
import { CONFIG_FILE, parseConfig } from '../config/parse.ts';
import { folderOf } from '../config/scope.ts';
import type { Config } from '../config/types.ts';
import { defaultBranch } from '../corpus/branch.ts';
import { Git, Repository } from '../git/repository.ts';
import { PULL_REQUEST_SETTING } from '../github/pulls.ts';
import { configWith, type Wishes } from '../setup/starter.ts';
import { secretsOf, WORKFLOW_FILE, workflowFor } from '../setup/workflow.ts';
import type { WorkspaceOptions } from './options.ts';

export interface InitOptions extends Wishes {
  /** `OWNER/REPO@REF` of the Action. Without it, the Action is copied into the repository. */
  action?: string;
  dryRun?: boolean;
}

export interface Setup {
  root: string;
  written: string[];
  sources: { name: string; scope: string[] }[];
  steps: string[];
}

const ACTION_FOLDER = '.github/actions/freshcorpus';

/** Writes the config and the workflow. Run again, it adds sources and renews the copied Action, and loses no edit. */
export async function init(
  options: InitOptions,
  { cwd = process.cwd(), env = process.env }: WorkspaceOptions,
): Promise<Setup> {
  if (options.action !== undefined && !/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(options.action)) {
    throw new FreshcorpusError('usage', `--action takes OWNER/REPO@REF, not "${options.action}".`);
  }
  let repository = await Repository.find(cwd, env);
  const root = repository?.root ?? cwd;
  const formerText = await readConfigText(root);
  if (formerText === undefined && options.urls.length === 0)
    throw new FreshcorpusError('usage', 'Name a site: freshcorpus init <url>');
  const former = formerText === undefined ? undefined : parseConfig(formerText, env);
  const text = configWith(formerText ?? '', former?.sources ?? [], options);
  const config = parseConfig(text, env);
  if (!repository && !options.dryRun) {
    await new Git(root, env).run(['init', '--quiet', '--initial-branch=main']);
    repository = await Repository.find(root, env);
  }

  const trunk = repository ? await defaultBranch(repository) : 'main';
  const existing = await readFile(join(root, WORKFLOW_FILE), 'utf8').catch(() => undefined);
  const formerAction = existing?.match(/(?<=- uses: )\S+/g)?.at(-1);
  const action = options.action ?? formerAction ?? `./${ACTION_FOLDER}`;
  const workflow = workflowFor(config, trunk, action);
  const isEdited =
    existing !== undefined && existing !== workflow && !isGenerated(existing, former, trunk, formerAction);
  const files = new Map([
    ...(text === formerText ? [] : [[CONFIG_FILE, text] as const]),
    ...(isEdited || existing === workflow ? [] : [[WORKFLOW_FILE, workflow] as const]),
  ]);
  const copiesAction = action === `./${ACTION_FOLDER}` || existsSync(join(root, ACTION_FOLDER));
  if (!options.dryRun) {
    for (const [path, content] of files) {
      await mkdir(dirname(join(root, path)), { recursive: true });
      await writeFile(join(root, path), content);
    }
    if (copiesAction) await copyAction(join(root, ACTION_FOLDER));
  }
  return {
    root,
    written: [...files.keys(), ...(copiesAction ? [ACTION_FOLDER] : [])],
    sources: config.sources.map(({ name, urls, follow }) => ({
      name,
      scope: follow ? [...new Set(urls.map((url) => new URL(`${folderOf(url)}**`, url).href))] : urls,
    })),
    steps: [
      ...(isEdited
        ? [
            `${WORKFLOW_FILE} has edits and was left alone. Check its schedule and secrets, or delete it and run init again.`,
          ]
        : []),
      ...stepsLeft(config),
    ],
  };
}

/** Whether a workflow is as `init` wrote it, its schedule aside: that follows the config, which may have changed since. */
function isGenerated(workflow: string, config: Config | undefined, trunk: string, action = ''): boolean {
  const unscheduled = (text: string): string => text.replace(/- cron: '.*' # half/, '');
  return config !== undefined && unscheduled(workflow) === unscheduled(workflowFor(config, trunk, action));
}

async function copyAction(folder: string): Promise<void> {
  const dist = dirname(bundleFile('action.js'));
  await rm(join(folder, 'dist'), { recursive: true, force: true });
  await cp(dist, join(folder, 'dist'), { recursive: true, filter: (path) => path !== join(dist, 'types') });
  await cp(join(dist, '..', 'action.yml'), join(folder, 'action.yml'));
  // Most repositories ignore `dist/`, and some convert line ends, which would break the WASM file.
  await writeFile(join(folder, '.gitignore'), '!*\n');
  await writeFile(join(folder, '.gitattributes'), 'dist/** -text -diff linguist-generated\n');
}

function stepsLeft(config: Config): string[] {
  const secrets = secretsOf(config)
    .map(({ name }) => name)
    .join(' and ');
  return [
    `Try it here: freshcorpus refresh${secrets && ` (with ${secrets} in the environment)`}`,
    `Commit ${CONFIG_FILE} and .github/, and push to GitHub.`,
    ...(secrets ? [`Add ${secrets} under Settings → Secrets and variables → Actions.`] : []),
    `For sources with "review: true", turn on ${PULL_REQUEST_SETTING}.`,
    ...(config.store.provider === 'local'
      ? ['The workflow will keep corpus/ fresh but index nothing, until you run: freshcorpus init --weaviate <url>']
      : []),
  ];
}
