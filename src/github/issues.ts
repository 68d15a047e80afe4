import type { GitHub } from './client.ts';
import type { Wording } from './pulls.ts';

/** Anyone can write the marker, but only those who may triage can set a label. */
const LABEL = 'freshcorpus';
const MARKER = '<!-- freshcorpus: freshness -->';
const PERMISSION = 'Give the workflow the permission "issues: write", and turn on issues for the repository';

/** Keeps one issue open with this wording; with none, closes it. An issue that is right already is not touched. */
export async function keepIssue(github: GitHub, wording: Wording | undefined): Promise<void> {
  const { repository } = github;
  const { data } = await github.call('list issues', PERMISSION, (api) =>
    api.rest.issues.listForRepo({ ...repository, state: 'open', labels: LABEL, per_page: 100 }),
  );
  const open = data
    .filter((issue) => !issue.pull_request && issue.body?.startsWith(MARKER))
    .sort((a, b) => a.number - b.number);
  // Jobs of a matrix may each have opened one.
  const kept = wording && open.shift();
  for (const { number } of open) {
    const closing = { state: 'closed', state_reason: wording ? 'not_planned' : 'completed' } as const;
    await github.call(`close issue ${number}`, PERMISSION, (api) =>
      api.rest.issues.update({ ...repository, issue_number: number, ...closing }),
    );
  }
  if (!wording) return;

  const fields = { ...repository, title: wording.title, body: `${MARKER}\n${wording.body}` };
  if (!kept) {
    await github.call('open an issue', PERMISSION, (api) => api.rest.issues.create({ ...fields, labels: [LABEL] }));
  } else if (kept.title !== fields.title || kept.body !== fields.body) {
    await github.call(`update issue ${kept.number}`, PERMISSION, (api) =>
      api.rest.issues.update({ ...fields, issue_number: kept.number }),
    );
  }
}
