import { join } from 'node:path';
import { FreshcorpusError } from '../base/errors.ts';
import type { Progress } from '../base/progress.ts';
import { loadConfig } from '../config/load.ts';
import { CONFIG_FILE } from '../config/parse.ts';
import type { Config, Environment } from '../config/types.ts';
import { CorpusBranch, defaultBranch, type Publishing } from '../corpus/branch.ts';
import { StateRefs } from '../corpus/state-refs.ts';
import type { Embedder } from '../embed/embedder.ts';
import { openEmbedder } from '../embed/open.ts';
import { Blobs } from '../git/blobs.ts';
import { identityOf } from '../git/remote.ts';
import { Repository } from '../git/repository.ts';
import { GitHub, gitHubSettings } from '../github/client.ts';
import { openStore } from '../store/open.ts';
import type { Store } from '../store/store.ts';
import type { WorkspaceOptions } from './options.ts';

export interface Host extends WorkspaceOptions {
  /** On a workflow's runner nothing outlasts the job but what is pushed, and no native module is installed. */
  isRunner?: boolean;
}

interface Parts {
  repository: Repository;
  config: Config;
  configText: string;
  env: Environment;
}

/** A corpus repository with its config, and the services that it names. Each is opened when first needed. */
export class Workspace {
  readonly repository: Repository;
  readonly config: Config;
  readonly env: Environment;
  readonly progress: Progress;
  readonly publishing: Publishing;
  readonly blobs: Blobs;
  readonly states: StateRefs;
  /** False where a local store would be thrown away with the machine. */
  readonly hasStore: boolean;
  /** Other clones use the store too, so it follows what is pushed. */
  readonly isStoreShared: boolean;
  private readonly configText: string;
  private readonly isRunner: boolean;
  private readonly opened: {
    trunk?: Promise<string>;
    branch?: Promise<CorpusBranch>;
    store?: Promise<Store>;
    embedder?: Embedder;
    github?: GitHub;
  } = {};

  private constructor({ repository, config, configText, env }: Parts, host: Host) {
    this.repository = repository;
    this.config = config;
    this.configText = configText;
    this.env = env;
    this.isRunner = Boolean(host.isRunner);
    this.progress = host.progress ?? ((): void => {});
    this.publishing = host.isRunner ? 'remote' : host.push ? 'push' : 'local';
    this.blobs = new Blobs(repository);
    this.states = new StateRefs(repository, this.blobs);
    this.isStoreShared = config.store.provider !== 'local';
    this.hasStore = this.isStoreShared || !host.isRunner;
  }

  static async open(host: Host = {}): Promise<Workspace> {
    const { cwd = process.cwd(), env = process.env } = host;
    const repository = await Repository.find(cwd, env);
    if (!repository) {
      const remedy = host.isRunner
        ? 'Add a step with actions/checkout before this one'
        : 'Start one with: freshcorpus init <url>';
      throw new FreshcorpusError('usage', `${cwd} is not in a git repository. ${remedy}`);
    }
    return new Workspace({ repository, env, ...(await loadConfig(repository.root, env)) }, host);
  }

  /** The repository's default branch, where its config lives. */
  trunk(): Promise<string> {
    this.opened.trunk ??= defaultBranch(this.repository);
    return this.opened.trunk;
  }

  branch(): Promise<CorpusBranch> {
    const { repository, config, publishing } = this;
    this.opened.branch ??= Promise.resolve(config.branch ?? this.trunk()).then(
      (name) => new CorpusBranch(repository, name, publishing, () => this.trunk()),
    );
    return this.opened.branch;
  }

  /** The commit that the store follows. */
  async storeTip(): Promise<string | undefined> {
    const branch = await this.branch();
    return this.isStoreShared ? branch.sharedTip() : branch.localTip();
  }

  store(): Promise<Store> {
    this.opened.store ??= openStore(this.config.store, {
      env: this.env,
      folder: join(this.repository.root, '.freshcorpus'),
    }).catch((error: unknown) => {
      this.opened.store = undefined;
      throw error;
    });
    return this.opened.store;
  }

  embedder(): Embedder {
    const { config, env, progress } = this;
    this.opened.embedder ??= openEmbedder(config.embedding, env, {
      runtime: this.isRunner ? 'wasm' : 'native',
      progress,
    });
    return this.opened.embedder;
  }

  /** `purpose` leads the message if there is no token. */
  github(purpose: string): GitHub {
    this.opened.github ??= new GitHub(gitHubSettings(this.env, identityOf(this.repository), purpose));
    return this.opened.github;
  }

  /** Whether the config in use is the one in a commit; nothing if that has none. */
  async usesConfigOf(commit: string | undefined): Promise<boolean | undefined> {
    const blob = commit && (await this.repository.resolve(`${commit}:${CONFIG_FILE}`));
    if (!blob) return undefined;
    const lines = (text: string): string => text.replaceAll('\r', '').trim();
    return lines(String(await this.blobs.read(blob))) === lines(this.configText);
  }

  async close(): Promise<void> {
    this.blobs.close();
    await this.opened.embedder?.close();
    await (await this.opened.store?.catch(() => undefined))?.close();
  }
}

export async function withWorkspace<T>(host: Host, work: (workspace: Workspace) => Promise<T>): Promise<T> {
  const workspace = await Workspace.open(host);
  try {
    return await work(workspace);
  } finally {
    await workspace.close();
  }
}
