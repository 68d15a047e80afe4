import type { RefreshOptions, WorkspaceOptions } from './app/options.ts';
import { runJob } from './app/refresh.ts';
import { withWorkspace } from './app/workspace.ts';
import type { Report } from './report/report.ts';

/** Crawls the sources, commits what changed, and indexes it. */
export function refresh(options: RefreshOptions & WorkspaceOptions = {}): Promise<Report> {
  return withWorkspace(options, (workspace) => runJob(workspace, 'refresh', options));
}
