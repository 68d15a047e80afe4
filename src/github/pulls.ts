import type { GitHub } from './client.ts';

export interface PullRequest {
  number: number;
  url: string;
  status: 'open' | 'merged' | 'closed';
  /** The commit at its head. */
  head: string;
  /** The branch that it would be merged into. */
  base: string;
  title: string;
  body: string;
}

export interface Wording {
  title: string;
  body: string;
}

interface PullData {
  number: number;
  html_url: string;
  state: string;
  merged_at: string | null;
  head: { ref: string; sha: string };
  base: { ref: string };
  title: string;
  body: string | null;
}

const PERMISSION = 'Give the workflow or token the permission "pull-requests: write"';
export const PULL_REQUEST_SETTING =
  'Settings → Actions → General → "Allow GitHub Actions to create and approve pull requests"';

function toPullRequest({ number, html_url: url, state, merged_at, head, base, title, body }: PullData): PullRequest {
  const status = state === 'open' ? 'open' : merged_at ? 'merged' : 'closed';
  return { number, url, status, head: head.sha, base: base.ref, title, body: body ?? '' };
}

/** The pull requests from one branch of the repository itself. */
export class Pulls {
  readonly base: string;
  private readonly github: GitHub;
  private readonly head: string;

  constructor(github: GitHub, head: string, base: string) {
    this.github = github;
    this.head = head;
    this.base = base;
  }

  /** The open one, or else the newest. */
  async latest(): Promise<PullRequest | undefined> {
    const { repository } = this.github;
    const { data } = await this.github.call('list pull requests', PERMISSION, (api) =>
      api.rest.pulls.list({
        ...repository,
        head: `${repository.owner}:${this.head}`,
        state: 'all',
        sort: 'created',
        direction: 'desc',
      }),
    );
    // GitHub ignores a filter whose owner it does not know, as after a repository has moved.
    const pulls = data.filter(({ head }) => head.ref === this.head).map(toPullRequest);
    return pulls.find(({ status }) => status === 'open') ?? pulls[0];
  }

  async open(wording: Wording): Promise<PullRequest> {
    const { head, base, github } = this;
    const remedy = `Turn on ${PULL_REQUEST_SETTING}, and give the workflow "pull-requests: write". The branch ${head} is pushed, and the next run will open it`;
    const { data } = await github.call('open a pull request', remedy, (api) =>
      api.rest.pulls.create({ ...github.repository, head, base, ...wording }),
    );
    return toPullRequest(data);
  }

  async update({ number, base }: PullRequest, fields: Partial<Wording> & { state?: 'closed' }): Promise<void> {
    const retarget = base === this.base || fields.state ? {} : { base: this.base };
    await this.github.call(`update pull request ${number}`, PERMISSION, (api) =>
      api.rest.pulls.update({ ...this.github.repository, pull_number: number, ...fields, ...retarget }),
    );
  }

  async label({ number }: PullRequest, labels: string[]): Promise<void> {
    if (labels.length === 0) return;
    await this.github.call('add labels', 'Check the source\'s "labels"', (api) =>
      api.rest.issues.addLabels({ ...this.github.repository, issue_number: number, labels }),
    );
  }

  /** Takes logins, and teams as `org/team`. */
  async requestReview({ number }: PullRequest, names: string[]): Promise<void> {
    if (names.length === 0) return;
    const bare = names.map((name) => name.replace(/^@/, ''));
    const reviewers = bare.filter((name) => !name.includes('/'));
    const teams = bare.flatMap((name) => name.split('/')[1] ?? []);
    await this.github.call(
      'request a review',
      'Each of the source\'s "reviewers" needs access to the repository, and a team needs an app\'s token',
      (api) =>
        api.rest.pulls.requestReviewers({
          ...this.github.repository,
          pull_number: number,
          reviewers,
          team_reviewers: teams,
        }),
    );
  }
}
