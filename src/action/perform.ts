import { runJob } from '../app/refresh.ts';
import { verify } from '../app/verify.ts';
import type { Workspace } from '../app/workspace.ts';
import { FreshcorpusError } from '../base/errors.ts';
import type { Report } from '../report/report.ts';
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
}

export async function perform(workspace: Workspace, request: ActionRequest): Promise<Performance> {
  const { command } = request;
  if (command === 'status') throw new FreshcorpusError('usage', 'status is not available yet.');
  if (command === 'verify') {
    if (!workspace.hasStore)
      throw new FreshcorpusError('config', 'There is no store to verify: a runner has no local one. Set "store".');
    const result = await verify(workspace, { ...request, repair: request.repair && !request.dryRun });
    return { result, text: formatVerification(result), errors: errorsOf(result) };
  }
  const result = await runJob(workspace, command, request);
  return { result, text: formatReport(result), errors: errorsOf(result) };
}
