import type { getOctokit } from '@actions/github';
import { FreshcorpusError, messageOf } from '../base/errors.ts';
import type { Environment } from '../config/types.ts';

export interface GitHubSettings {
  token: string;
  apiUrl: string;
  owner: string;
  repo: string;
}

export type Api = ReturnType<typeof getOctokit>;

/** `identity` is the remote's, as `host/owner/name`. `purpose` leads the message about what is missing. */
export function gitHubSettings(env: Environment, identity: string, purpose: string): GitHubSettings {
  const token = env.GITHUB_TOKEN || env.GH_TOKEN;
  if (!token)
    throw new FreshcorpusError(
      'config',
      `${purpose} needs a GitHub token. Set GITHUB_TOKEN, or the Action's "token" input.`,
    );
  const [, host, slug] = /^([^/]+)\/([^/]+\/[^/]+)$/.exec(identity) ?? [];
  // A workflow may check out a repository other than its own, so the remote comes first.
  const [owner, repo] = (slug ?? env.GITHUB_REPOSITORY ?? '').split('/');
  const apiUrl = env.GITHUB_API_URL || (host === 'github.com' || !host ? 'https://api.github.com' : undefined);
  if (owner && repo && apiUrl) return { token, apiUrl, owner, repo };
  throw new FreshcorpusError(
    'config',
    `${purpose} needs a remote on GitHub, and this is ${identity}. Set GITHUB_REPOSITORY and GITHUB_API_URL.`,
  );
}

const RATE_LIMIT_RETRIES = 2;
const LONGEST_WAIT_SECONDS = 300;

/** One repository on GitHub. Calls are retried and throttled, and fail with a message that says what to do. */
export class GitHub {
  readonly repository: { owner: string; repo: string };
  private readonly settings: GitHubSettings;
  private api?: Promise<Api>;

  constructor(settings: GitHubSettings) {
    this.settings = settings;
    this.repository = { owner: settings.owner, repo: settings.repo };
  }

  /** `task` completes "GitHub would not …"; `remedy` is for a refusal. */
  async call<T>(task: string, remedy: string, request: (api: Api) => Promise<T>): Promise<T> {
    this.api ??= this.connect();
    const api = await this.api;
    try {
      return await request(api);
    } catch (cause) {
      const { status = 500 } = cause as { status?: number };
      const isRefusal = status < 500 && !/rate limit/i.test(messageOf(cause));
      const advice = status === 401 ? 'The token is wrong or has expired' : isRefusal ? remedy : 'Try again later';
      throw new FreshcorpusError(
        'github',
        `GitHub would not ${task} (${status}: ${messageOf(cause).split(' - https:')[0]}). ${advice}.`,
        { cause },
      );
    }
  }

  private async connect(): Promise<Api> {
    const [{ GitHub: Octokit, getOctokitOptions }, { retry }, { throttling }] = await Promise.all([
      import('@actions/github/lib/utils'),
      import('@octokit/plugin-retry'),
      import('@octokit/plugin-throttling'),
    ]);
    const mayWait = (seconds: number, _options: unknown, _api: unknown, retries: number): boolean =>
      retries < RATE_LIMIT_RETRIES && seconds <= LONGEST_WAIT_SECONDS;
    const silent = (): void => {};
    return new (Octokit.plugin(retry, throttling))(
      getOctokitOptions(this.settings.token, {
        baseUrl: this.settings.apiUrl,
        throttle: { onRateLimit: mayWait, onSecondaryRateLimit: mayWait },
        log: { debug: silent, info: silent, warn: silent, error: silent },
      }),
    );
  }
}
