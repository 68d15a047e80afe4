import type { Command } from 'commander';
import type { InitOptions, Setup } from '../../app/init.ts';
import type { Preview } from '../../app/preview.ts';
import type { ContentRules } from '../../config/types.ts';
import { addCommand, type CommonFlags, finish, repeatable } from '../command.ts';
import { print } from '../output.ts';

function formatSetup({ root, written, sources, steps }: Setup, dryRun: boolean | undefined): string {
  return [
    written.length > 0 ? `${dryRun ? 'Would write' : 'Wrote'} ${written.join(', ')} in ${root}` : 'Nothing to write.',
    '',
    ...sources.map(({ name, scope }) => `corpus/${name} will hold ${scope.join(', ')}`),
    '',
    'Next:',
    ...steps.map((step, index) => `  ${index + 1}. ${step}`),
  ].join('\n');
}

function formatRemarks({ title, source, rendered, dropped, hold }: Preview): string {
  return [
    `title: ${title}`,
    `rules: ${source ? `those of the source ${source}` : 'the defaults'}${rendered ? ', rendered in a browser' : ''}`,
    ...dropped.map(({ what, why }) => `dropped ${what}: ${why}`),
    ...(hold ? [`The gate would hold this page: ${hold.reason}.`] : []),
  ].join('\n');
}

export function addSetupCommands(program: Command): void {
  addCommand(program, 'init [url...]', 'write the config and the workflow, or add sites to them')
    .option('--weaviate <url>', 'index into this Weaviate, with OpenAI embeddings')
    .option('--review', 'send changes to these sites through pull requests')
    .option('--action <owner/repo@ref>', 'use the Action from there, instead of a copy in this repository')
    .option('--dry-run', 'say what would be written')
    .action(async (urls: string[], flags: CommonFlags & Omit<InitOptions, 'urls'>) => {
      const { init } = await import('../../app/init.ts');
      finish(flags, await init({ ...flags, urls }, {}), (setup) => formatSetup(setup, flags.dryRun));
    });

  addCommand(program, 'preview <url>', "print a page's Markdown, and on stderr what was dropped")
    .option('--select <selector>', 'try this as content.select')
    .option('--remove <selector>', 'try this in content.remove (repeatable)', repeatable)
    .option('--ignore <pattern>', 'try this in content.ignore (repeatable)', repeatable)
    .action(async (url: string, flags: CommonFlags & Partial<ContentRules>) => {
      const { preview } = await import('../../app/preview.ts');
      const { select, remove, ignore } = flags;
      const result = await preview(url, { select, remove, ignore }, {});
      finish(flags, { ok: !result.hold, ...result }, ({ markdown }) => markdown.trimEnd());
      if (!flags.json) print(formatRemarks(result), process.stderr);
    });
}
