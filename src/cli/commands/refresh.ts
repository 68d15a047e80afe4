import type { Command } from 'commander';
import type { RefreshOptions } from '../../app/options.ts';
import type { Job } from '../../app/refresh.ts';
import type { VerifyOptions } from '../../app/verify.ts';
import { errorsOf, formatReport } from '../../report/terminal.ts';
import { formatVerification } from '../../report/verification.ts';
import { addCommand, type CommonFlags, finish, inWorkspace, repeatable } from '../command.ts';

type Flags = CommonFlags & RefreshOptions & { url?: string[] };

function addJob(program: Command, job: Job, description: string): Command {
  return addCommand(program, job, description)
    .option('--source <name>', 'only this source')
    .option('--dry-run', 'say what would be done, and do none of it')
    .action(async (flags: Flags) => {
      const { runJob } = await import('../../app/refresh.ts');
      const report = await inWorkspace(flags, (workspace) => runJob(workspace, job, { ...flags, urls: flags.url }));
      finish(flags, report, formatReport, errorsOf(report));
    });
}

function withCrawlOptions(command: Command): Command {
  return command
    .option('--url <url>', 'only this page, and new pages that it links to (repeatable)', repeatable)
    .option('--due', 'only pages whose contract would lapse before the next scheduled run')
    .option('--full', 'fetch and convert every page, whatever its validators say')
    .option('--accept', 'take what the gate would hold')
    .option('--push', 'push commits and crawl state, and open pull requests');
}

export function addRefreshCommands(program: Command): void {
  withCrawlOptions(addJob(program, 'refresh', 'crawl, commit what changed, and index it'));
  withCrawlOptions(addJob(program, 'crawl', 'crawl and commit what changed'));
  addJob(program, 'index', 'bring the store up to the corpus in git').option(
    '--rebuild',
    'empty the store and embed everything anew',
  );

  addCommand(program, 'verify', 'compare the store with git, chunk by chunk')
    .option('--source <name>', 'only this source')
    .option('--repair', 'mend what differs')
    .action(async (flags: CommonFlags & VerifyOptions) => {
      const { verify } = await import('../../app/verify.ts');
      const result = await inWorkspace(flags, (workspace) => verify(workspace, flags));
      finish(flags, result, formatVerification, errorsOf(result));
    });
}
