import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { Readable } from 'node:stream';
import { FreshcorpusError } from '../base/errors.ts';
import type { Environment } from '../config/types.ts';

type Input = string | Iterable<string | Uint8Array>;

/** Housekeeping belongs to the user's own commands, and would leave processes and locks behind ours. */
const SETTINGS = ['gc.auto=0', 'maintenance.auto=false', 'pack.compression=1'];
const NO_HOOKS = 'core.hooksPath=/dev/null';

export class GitError extends FreshcorpusError {
  /** All that git printed, without credentials. */
  readonly output: string;

  constructor(command: string, output: string) {
    const safe = output.replace(/(?<=:\/\/)[^/@\s]+@/g, '').trim();
    const lines = safe.split('\n').filter((line) => line && !line.startsWith('hint:'));
    super('git', `git ${command} failed: ${lines.slice(0, 6).join(' ').replace(/\s+/g, ' ')}`);
    this.output = safe;
  }
}

/** Runs git in one folder. */
export class Git {
  readonly root: string;
  protected readonly env: Environment;

  constructor(root: string, env: Environment) {
    this.root = root;
    this.env = { ...env, LC_ALL: 'C', GIT_LITERAL_PATHSPECS: '1', GIT_OPTIONAL_LOCKS: '0' };
  }

  start(args: string[]): ChildProcessWithoutNullStreams {
    // A push may carry the user's own commits, which their hook must see: that is how Git LFS uploads.
    const settings = args[0] === 'push' ? SETTINGS : [...SETTINGS, NO_HOOKS];
    const child = spawn('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.root,
      env: this.env,
    });
    // Where git stops reading early, its exit code tells why.
    child.stdin.on('error', () => {});
    return child;
  }

  /** The output, less its last line end. */
  run(args: string[], input: Input = ''): Promise<string> {
    return new Promise((resolve, reject) => {
      const child = this.start(args);
      const stdout: Buffer[] = [];
      const stderr: Buffer[] = [];
      child.stdout.on('data', (data: Buffer) => stdout.push(data));
      child.stderr.on('data', (data: Buffer) => stderr.push(data));
      child.on('error', (cause) => {
        reject(new FreshcorpusError('git', `git could not be started in ${this.root}. Is it installed?`, { cause }));
      });
      child.on('close', (code) => {
        const output = Buffer.concat(stdout).toString();
        if (code === 0) resolve(output.replace(/\n$/, ''));
        // Not a GitError, which would pass for an answer.
        else if (code === null) reject(new FreshcorpusError('git', `git ${args[0]} was killed. Run again.`));
        else reject(new GitError(args[0] ?? '', `${Buffer.concat(stderr)}${output.slice(0, 2000)}`));
      });
      if (typeof input === 'string') child.stdin.end(input);
      else Readable.from(input).pipe(child.stdin);
    });
  }

  /** For questions that git answers with a failure: the output, or nothing. */
  async ask(args: string[]): Promise<string | undefined> {
    try {
      return await this.run(args);
    } catch (error) {
      if (error instanceof GitError) return undefined;
      throw error;
    }
  }

  /** The id of the object that a name such as `refs/heads/main` or `COMMIT:path` stands for. */
  resolve(name: string): Promise<string | undefined> {
    return this.ask(['rev-parse', '--verify', '--quiet', '--end-of-options', name]);
  }

  /** The same git, in another work tree. */
  at(root: string): Git {
    return new Git(root, this.env);
  }
}

export interface Remote {
  name: string;
  url: string;
  /** The clone was made without file contents, which are fetched on demand. */
  isPartial: boolean;
}

interface Layout {
  gitDir: string;
  hashAlgorithm: string;
  remote?: Remote;
}

export class Repository extends Git {
  /** Shared by all work trees. */
  readonly gitDir: string;
  readonly hashAlgorithm: string;
  readonly remote?: Remote;

  private constructor(root: string, env: Environment, layout: Layout) {
    super(root, env);
    this.gitDir = layout.gitDir;
    this.hashAlgorithm = layout.hashAlgorithm;
    this.remote = layout.remote;
  }

  /** The repository around a folder, if there is one. */
  static async find(folder: string, env: Environment): Promise<Repository | undefined> {
    const git = new Git(folder, env);
    const facts = ['--path-format=absolute', '--show-toplevel', '--git-common-dir', '--show-object-format'];
    const [layout, remotes] = await Promise.all([
      git.run(['rev-parse', ...facts]).catch((error: unknown) => {
        if (error instanceof GitError && error.output.includes('not a git repository')) return undefined;
        throw error;
      }),
      git.ask(['config', '--get-regexp', '^remote\\..*\\.(url|promisor)$']),
    ]);
    if (layout === undefined) return undefined;
    const [root = '', gitDir = '', hashAlgorithm = ''] = layout.split('\n');
    return new Repository(root, env, { gitDir, hashAlgorithm, remote: chooseRemote(remotes ?? '') });
  }
}

function chooseRemote(config: string): Remote | undefined {
  const remotes = [...config.matchAll(/^remote\.(.+)\.url (.*)$/gm)].map(([, name = '', url = '']) => ({
    name,
    url,
    isPartial: config.includes(`remote.${name}.promisor true`),
  }));
  return remotes.find((remote) => remote.name === 'origin') ?? remotes[0];
}
