import { type Command, InvalidArgumentError } from 'commander';
import { printable } from '../../base/text.ts';
import type { SearchOptions } from '../../query/results.ts';
import { formatCitations, formatFindings, type Screen } from '../../query/terminal.ts';
import { addCommand, type CommonFlags, finish, inWorkspace, repeatable, wholeNumber } from '../command.ts';
import { print } from '../output.ts';

type Flags = CommonFlags & SearchOptions;

const screen = (): Screen => ({ width: Math.max(40, Math.min(process.stdout.columns || 100, 110)), now: Date.now() });

function keyAndValue(pair: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (!key) throw new InvalidArgumentError('It must be key=value.');
  if (Object.hasOwn(earlier, key)) throw new InvalidArgumentError(`A source has only one value of ${key}.`);
  return { ...earlier, [key]: value };
}

function seconds(value: string): number {
  if (!/^\d+(\.\d+)?s?$/.test(value)) throw new InvalidArgumentError('It must be a number of seconds.');
  return Number.parseFloat(value);
}

function withSearchOptions(command: Command): Command {
  return command
    .option('--limit <n>', 'how many passages', wholeNumber)
    .option('--source <name>', 'only this source (repeatable)', repeatable)
    .option('--lang <code>', 'only pages in this language')
    .option('--meta <key=value>', 'only sources with this metadata (repeatable)', keyAndValue)
    .option('--as-of <commit|date>', 'use the corpus as it was then')
    .option('--live', 'first check hit pages that are past their max_age against their sites')
    .option('--within <seconds>', 'the time that --live may take (default: 5)', seconds);
}

/** A check that was given up may still be waiting out a site's Retry-After, which must not keep the command running. */
function exitSoon(): void {
  setTimeout(() => process.stdout.write('', () => process.exit()), 50).unref();
}

/** Prints pieces as they come. What is unsafe can span two, so the whole is cleaned each time. */
function streamer(): { write(piece: string): void; end(): void } {
  let [text, shown] = ['', 0];
  return {
    write(piece: string): void {
      text += piece;
      const safe = printable(text);
      // Takes a progress line off the screen.
      print('');
      process.stdout.write(safe.slice(shown));
      shown = safe.length;
    },
    end(): void {
      if (shown > 0) process.stdout.write('\n');
    },
  };
}

export function addQueryCommands(program: Command): void {
  withSearchOptions(addCommand(program, 'search <query...>', 'find passages, by meaning and by keyword')).action(
    async (words: string[], flags: Flags) => {
      const query = words.join(' ');
      const { search } = await import('../../app/search.ts');
      const findings = await inWorkspace(flags, (workspace) => search(workspace, query, flags)).finally(exitSoon);
      finish(flags, findings, () => formatFindings(findings, query, screen()));
    },
  );

  withSearchOptions(addCommand(program, 'ask <question...>', 'answer from the corpus, with citations')).action(
    async (words: string[], flags: Flags) => {
      const { ask } = await import('../../app/ask.ts');
      const stream = streamer();
      const options = { ...flags, onText: flags.json ? undefined : stream.write };
      const answer = await inWorkspace(flags, (workspace) => ask(workspace, words.join(' '), options)).finally(() => {
        stream.end();
        exitSoon();
      });
      finish(flags, answer, () => formatCitations(answer, screen()).replace(/^(?=.)/, '\n'));
    },
  );

  addCommand(program, 'mcp', 'serve the corpus to an agent, over MCP on stdin and stdout')
    .option('--cwd <folder>', 'the corpus repository (default: the current folder)')
    .option('--allow-write', 'offer a refresh tool, which commits and indexes')
    .option('--push', 'with --allow-write: push what it commits')
    .action(async (flags: CommonFlags & { cwd?: string; allowWrite?: boolean }) => {
      const { serveStdio } = await import('../../mcp/server.ts');
      await serveStdio(flags);
      exitSoon();
    });
}
