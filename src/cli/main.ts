#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { FreshcorpusError, messageOf } from '../base/errors.ts';
import { addFreshnessCommands } from './commands/freshness.ts';
import { addQueryCommands } from './commands/query.ts';
import { addRefreshCommands } from './commands/refresh.ts';
import { addServeCommands } from './commands/serve.ts';
import { addSetupCommands } from './commands/setup.ts';
import { print, printError, printJson } from './output.ts';

const program = new Command('freshcorpus')
  .description('Keeps a RAG index true to the web sites it was built from.')
  .version(manifest.version)
  .exitOverride();
for (const add of [addSetupCommands, addRefreshCommands, addQueryCommands, addFreshnessCommands, addServeCommands])
  add(program);

// A reader such as `head` may leave early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

function fail(error: unknown): void {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  if (error instanceof FreshcorpusError) printError(error.message);
  else if (!(error instanceof CommanderError)) print(String((error as Error).stack ?? error), process.stderr);
  const code = error instanceof FreshcorpusError ? error.code : error instanceof CommanderError ? 'usage' : 'internal';
  if (process.argv.includes('--json')) printJson({ ok: false, code, errors: [messageOf(error)] });
  process.exitCode = code === 'usage' || code === 'config' ? 2 : 1;
}

await program.parseAsync().catch(fail);
