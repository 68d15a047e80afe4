import { type Job, runJob } from '../app/refresh.ts';
import { status } from '../app/status.ts';
import { verify } from '../app/verify.ts';
import type { Workspace } from '../app/workspace.ts';
import { FreshcorpusError } from '../base/errors.ts';
import type { Status } from '../freshness/status.ts';
import { keepIssue } from '../github/issues.ts';
import { breachMessages, formatStatus } from '../report/freshness.ts';
import { issueWording } from '../report/issue.ts';
import type { Report } from '../report/report.ts';
import { statusSummary } from '../report/status-summary.ts';
import { runSummary } from '../report/summary.ts';
import { errorsOf, formatReport } from '../report/terminal.ts';
import { formatVerification } from '../report/verification.ts';
import type { ActionRequest } from './request.ts';

export interface Performance {
  /** For the outputs and the report file. */
  result: Partial<Report> & { ok: boolean };
  /** For the log. */
  text: string;
  /** For the job summary, in Markdown. */
  summary?: string;
  errors: string[];
  warnings?: string[];
}

export async function perform(workspace: Workspace, request: ActionRequest): Promise<Performance> {
  const { command } = request;
  if (command === 'verify') {
    if (!workspace.hasStore)
      throw new FreshcorpusError('config', 'There is no store to verify: a runner has no local one. Set "store".');
    const result = await verify(workspace, { ...request, repair: request.repair && !request.dryRun });
    return { result, text: formatVerification(result), errors: errorsOf(result) };
  }
  const performance = await (command === 'status' ? check(workspace, request) : run(workspace, command, request));
  const { result, errors } = performance;
  if (!request.issue || request.dryRun) return performance;
  try {
    await updateIssue(workspace, request, result.freshness);
    return performance;
  } catch (error) {
    if (!(error instanceof FreshcorpusError)) throw error;
    const failed = { ...result, ok: false, errors: [...(result.errors ?? []), error.message] };
    return { ...performance, result: failed, errors: [...errors, error.message] };
  }
}

async function check(workspace: Workspace, { source }: ActionRequest): Promise<Performance> {
  const freshness = await status(workspace, { source });
  return {
    result: { ok: freshness.ok, freshness },
    text: formatStatus(freshness),
    summary: statusSummary(freshness),
    ...breachMessages(freshness),
  };
}

async function run(workspace: Workspace, job: Job, request: ActionRequest): Promise<Performance> {
  const result = await runJob(workspace, job, request);
  return {
    result,
    text: formatReport(result),
    summary: runSummary(result),
    errors: errorsOf(result),
    warnings: breachMessages(result.freshness).warnings,
  };
}

/** One issue stands for all sources and stages, so a run that judged only some may not close it by itself. */
async function updateIssue(workspace: Workspace, { command }: ActionRequest, judged?: Status): Promise<void> {
  const isWhole = command !== 'crawl' && judged?.sources.length === workspace.config.sources.length;
  const freshness = isWhole ? judged : await status(workspace);
  const verdicts = new Set(freshness.sources.map(({ verdict }) => verdict));
  // The push that adds a source comes before its first crawl.
  if (command === 'index' && verdicts.has('unknown') && !verdicts.has('late') && judged?.ok) return;
  await keepIssue(workspace.github('The input "issue"'), issueWording(freshness));
}
