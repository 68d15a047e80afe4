import type { Command } from 'commander';
import { addCommand, type CommonFlags, finish, inWorkspace, wholeNumber } from '../command.ts';

export function addQueryCommands(program: Command): void {
  addCommand(program, 'search <query...>', 'search the index')
    .option('--limit <n>', 'how many results', wholeNumber)
    .action(async (words: string[], flags: CommonFlags & { limit?: number }) => {
      const { search } = await import('../../app/search.ts');
      const found = await inWorkspace(flags, (workspace) => search(workspace, words.join(' '), flags));
      finish(flags, found, ({ results }) => results.map(({ url, text }) => `${url}\n${text}`).join('\n\n'));
    });
}
