import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text as readBody } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { git, Project } from './project.ts';

/** An issue or a pull request: the two share their numbers. */
export interface Item {
  number: number;
  html_url: string;
  state: 'open' | 'closed';
  state_reason?: string;
  title: string;
  body: string | null;
  user: { login: string; type: string };
  labels: { name: string }[];
  comments: string[];
}

export interface Pull extends Item {
  head: { ref: string; sha: string };
  base: { ref: string };
  merged_at: string | null;
  reviewers: string[];
}

interface Reply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

// biome-ignore lint/suspicious/noExplicitAny: whatever JSON the client sent
type Fields = Record<string, any>;

const REPOSITORY = 'acme/kb';
const BOT = { login: 'github-actions[bot]', type: 'Bot' };
const refusal = (status: number, message: string): Reply => ({ status, body: { message } });
const NOT_FOUND = refusal(404, 'Not Found');

/** A loopback stand-in for GitHub's REST API over a bare git remote, written from the published API and limits. */
export class GitHubStandIn {
  url = '';
  readonly token = 'ghs_standInToken0123456789';
  readonly pulls: Pull[] = [];
  readonly issues: Item[] = [];
  readonly dispatches: { event_type: string; client_payload?: Fields }[] = [];
  /** Every request, as `POST /pulls`. */
  readonly log: string[] = [];
  /** The repository setting "Allow GitHub Actions to create and approve pull requests". */
  allowsPulls = true;
  /** What the token may write. */
  permissions = ['contents', 'pull-requests', 'issues'];
  collaborators = ['reviewer'];
  /** Answers for the next requests, in place of the real ones. */
  readonly faults: Reply[] = [];
  /** Called before each request is answered. */
  onRequest?: (request: string) => void;
  readonly remote: string;

  constructor(remote: string) {
    this.remote = remote;
  }

  /** What a runner, or a user of the CLI, would have set. */
  get env() {
    return { GITHUB_API_URL: this.url, GITHUB_REPOSITORY: REPOSITORY, GITHUB_TOKEN: this.token };
  }

  get writes(): string[] {
    return this.log.filter((request) => !request.startsWith('GET'));
  }

  get openPulls(): Pull[] {
    this.followBranches();
    return this.pulls.filter(({ state }) => state === 'open');
  }

  /** The one open pull request. */
  get pull(): Pull {
    const open = this.openPulls;
    if (open.length !== 1) throw new Error(`${open.length} pull requests are open`);
    return open[0]!;
  }

  /** Refuses the next request: the hourly limit with its reset time, or a secondary one with `retry-after`. */
  rateLimit(kind: 'primary' | 'secondary', seconds: number): void {
    const reset = String(Math.floor(Date.now() / 1000) + seconds);
    this.faults.push(
      kind === 'primary'
        ? {
            ...refusal(403, 'API rate limit exceeded'),
            headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset },
          }
        : { ...refusal(403, 'You have exceeded a secondary rate limit'), headers: { 'retry-after': String(seconds) } },
    );
  }

  /** From now on only a merged pull request changes this branch. */
  protect(branch: string): void {
    const refuse = `echo "error: GH006: Protected branch update failed for $1." >&2; exit 1`;
    const hook = `#!/bin/sh\nif [ "$1" = refs/heads/${branch} ]; then ${refuse}; fi\n`;
    writeFileSync(join(this.remote, 'hooks', 'update'), hook, { mode: 0o755 });
  }

  /** Lets a reviewer commit in a clone of the pull request's branch, and pushes the result. */
  edit(work: (clone: Project) => void, pull = this.pull): void {
    const clone = Project.clone(this.remote, '--branch', pull.head.ref);
    work(clone);
    clone.git('push', '--force', 'origin', 'HEAD');
    this.followBranches();
  }

  merge(method: 'merge' | 'squash' | 'rebase' = 'squash', { pull = this.pull, deleteBranch = false } = {}): void {
    const { head, base, title, number } = pull;
    const clone = Project.clone(this.remote, '--branch', base.ref);
    if (method === 'rebase') clone.git('rebase', '--force-rebase', base.ref, head.sha);
    else clone.git('merge', '--no-commit', method === 'squash' ? '--squash' : '--no-ff', head.sha);
    if (method !== 'rebase') clone.git('commit', '--message', `${title} (#${number})`);
    git(this.remote, 'fetch', clone.root, `HEAD:refs/heads/${base.ref}`);
    pull.merged_at = new Date().toISOString();
    this.close({ pull, deleteBranch });
  }

  close({ pull = this.pull, deleteBranch = false } = {}): void {
    pull.state = 'closed';
    if (deleteBranch) git(this.remote, 'update-ref', '-d', `refs/heads/${pull.head.ref}`);
  }

  private tipOf(branch: string): string {
    return git(this.remote, 'for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`);
  }

  /** An open pull request follows its branch, and closes when that is deleted. `refs/pull` keeps its last head. */
  private followBranches(): void {
    for (const pull of this.pulls.filter(({ state }) => state === 'open')) {
      const tip = this.tipOf(pull.head.ref);
      if (!tip) pull.state = 'closed';
      if (!tip || tip === pull.head.sha) continue;
      pull.head.sha = tip;
      git(this.remote, 'update-ref', `refs/pull/${pull.number}/head`, tip);
    }
  }

  answer(method: string, url: URL, authorization: string | undefined, fields: Fields): Reply {
    const path = url.pathname.replace(`/repos/${REPOSITORY}`, '');
    this.log.push(`${method} ${path}`);
    this.onRequest?.(`${method} ${path}`);
    this.followBranches();
    if (authorization?.replace(/^(token|bearer) /i, '') !== this.token) return refusal(401, 'Bad credentials');
    const fault = this.faults.shift();
    if (fault) return fault;
    const number = Number(/\d+/.exec(path)?.[0]);
    const pull = this.pulls.find((each) => each.number === number);
    const item = pull ?? this.issues.find((each) => each.number === number);
    if (path === url.pathname || (number && !item)) return NOT_FOUND;
    const needs = path === '/dispatches' ? 'contents' : pull || path === '/pulls' ? 'pull-requests' : 'issues';
    if (method !== 'GET' && !this.permissions.includes(needs))
      return refusal(403, 'Resource not accessible by integration');
    if ([...(fields.body ?? '')].length > 65_536) return refusal(422, 'body is too long (maximum is 65536 characters)');
    if (fields.title?.length > 256) return refusal(422, 'title is too long (maximum is 256 characters)');
    const labels = fields.labels?.map((name: string) => ({ name }));

    switch (`${method} ${path.replace(/\d+/, 'N')}`) {
      case 'GET /pulls':
        return this.list(this.pulls, url);
      case 'GET /issues': {
        const pulls = this.pulls.map((each) => ({ ...each, pull_request: { html_url: each.html_url } }));
        return this.list([...this.issues, ...pulls], url);
      }
      case 'POST /pulls':
        return this.openPull(fields);
      case 'POST /issues':
        this.issues.push({ ...this.newItem('issues', fields), labels: labels ?? [] });
        return { status: 201, body: this.issues.at(-1) };
      case 'PATCH /pulls/N':
      case 'PATCH /issues/N': {
        if (fields.base && !this.tipOf(fields.base)) return refusal(422, 'Validation Failed: base is invalid');
        const base = fields.base && { base: { ref: fields.base } };
        return { status: 200, body: Object.assign(item!, fields, labels && { labels }, base) };
      }
      case 'POST /issues/N/labels':
        item!.labels.push(...labels);
        return { status: 200, body: item!.labels };
      case 'POST /issues/N/comments':
        item!.comments.push(fields.body);
        return { status: 201, body: { body: fields.body } };
      case 'POST /pulls/N/requested_reviewers':
        if (fields.reviewers?.some((login: string) => !this.collaborators.includes(login)))
          return refusal(422, 'Reviews may only be requested from collaborators.');
        pull!.reviewers.push(...(fields.reviewers ?? []), ...(fields.team_reviewers ?? []));
        return { status: 201, body: pull };
      case 'POST /dispatches':
        return this.dispatch(fields);
      default:
        return NOT_FOUND;
    }
  }

  private list(items: (Item & Partial<Pull>)[], url: URL): Reply {
    const {
      state = 'open',
      head,
      base,
      labels,
      creator,
      page = 1,
      per_page = 30,
    } = Object.fromEntries(url.searchParams);
    const matches = items
      .filter((item) => state === 'all' || item.state === state)
      .filter((item) => (!head || head === `acme:${item.head?.ref}`) && (!base || base === item.base?.ref))
      .filter((item) => !creator || item.user.login === creator)
      .filter((item) => !labels || labels.split(',').every((name) => item.labels.some((label) => label.name === name)))
      .sort((a, b) => b.number - a.number);
    const size = Math.min(100, Number(per_page));
    const end = Number(page) * size;
    url.searchParams.set('page', String(Number(page) + 1));
    const headers = end < matches.length ? { link: `<${url}>; rel="next"` } : undefined;
    return { status: 200, body: matches.slice(end - size, end), headers };
  }

  private newItem(kind: string, { title, body = null }: Fields): Item {
    const number = this.pulls.length + this.issues.length + 1;
    const html_url = `https://github.example/${REPOSITORY}/${kind}/${number}`;
    return { number, html_url, state: 'open', title, body, user: BOT, labels: [], comments: [] };
  }

  private openPull(fields: Fields): Reply {
    const { head, base } = fields;
    if (!this.allowsPulls) return refusal(403, 'GitHub Actions is not permitted to create or approve pull requests.');
    if (!this.tipOf(head) || !this.tipOf(base)) return refusal(422, 'Validation Failed: head or base is invalid');
    if (!git(this.remote, 'rev-list', '-1', `refs/heads/${base}..refs/heads/${head}`))
      return refusal(422, `No commits between ${base} and ${head}`);
    if (this.openPulls.some((pull) => pull.head.ref === head && pull.base.ref === base))
      return refusal(422, `A pull request already exists for acme:${head}.`);
    const branches = { head: { ref: head, sha: '' }, base: { ref: base } };
    this.pulls.push({ ...this.newItem('pull', fields), ...branches, merged_at: null, reviewers: [] });
    this.followBranches();
    return { status: 201, body: this.pulls.at(-1) };
  }

  private dispatch({ event_type, client_payload }: Fields): Reply {
    const isTooLarge =
      Object.keys(client_payload ?? {}).length > 10 || JSON.stringify(client_payload ?? {}).length > 65_535;
    if (!event_type || event_type.length > 100 || isTooLarge) return refusal(422, 'Invalid request.');
    this.dispatches.push({ event_type, client_payload });
    return { status: 204 };
  }
}

/** Serves the stand-in until the test ends. `remote` is what `Project.addRemote` gave. */
export async function startGitHub(remote: string): Promise<GitHubStandIn> {
  const github = new GitHubStandIn(remote);
  const server = createServer(async (request, response) => {
    const fields = JSON.parse((await readBody(request)) || '{}');
    const url = new URL(request.url!, github.url);
    const { status, body, headers } = github.answer(request.method!, url, request.headers.authorization, fields);
    response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers });
    response.end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  github.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return github;
}
