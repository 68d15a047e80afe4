import type { Command } from 'commander';
import { breachMessages, formatStatus } from '../../report/freshness.ts';
import { formatDiff, formatHistory } from '../../report/lineage.ts';
import { addCommand, type CommonFlags, finish, inWorkspace } from '../command.ts';

export function addFreshnessCommands(program: Command): void {
  addCommand(program, 'status', 'show how each source stands against its freshness contract')
    .option('--source <name>', 'only this source')
    .option('--check', 'fail on a breach')
    .action(async (flags: CommonFlags & { source?: string; check?: boolean }) => {
      const { status } = await import('../../app/status.ts');
      const result = await inWorkspace(flags, (workspace) => status(workspace, flags));
      finish(flags, result, formatStatus, flags.check ? breachMessages(result).errors : []);
      // Asked only how things stand, it has done its job by saying so.
      if (!flags.check) process.exitCode = 0;
    });

  addCommand(program, 'history <url>', "list a page's versions, across moves").action(
    async (url: string, flags: CommonFlags) => {
      const { history } = await import('../../app/history.ts');
      finish(flags, await inWorkspace(flags, (workspace) => history(workspace, url)), formatHistory);
    },
  );

  addCommand(program, 'diff <url>', 'show how a page changed, section by section')
    .option('--from <moment>', 'a commit, a date or an age such as 7d (default: just before the last change)')
    .option('--to <moment>', 'the same (default: now)')
    .action(async (url: string, flags: CommonFlags & { from?: string; to?: string }) => {
      const { diff } = await import('../../app/history.ts');
      finish(flags, await inWorkspace(flags, (workspace) => diff(workspace, url, flags)), formatDiff);
    });
}
