import { type Command, InvalidArgumentError } from 'commander';
import type { Workspace } from '../app/workspace.ts';
import { print, printError, printJson, showProgress } from './output.ts';

export interface CommonFlags {
  json?: boolean;
  push?: boolean;
}

export function addCommand(program: Command, usage: string, description: string): Command {
  return program.command(usage).description(description).option('--json', 'print one JSON value');
}

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

export async function inWorkspace<T>({ push }: CommonFlags, work: (workspace: Workspace) => Promise<T>): Promise<T> {
  const { withWorkspace } = await import('../app/workspace.ts');
  return withWorkspace({ push, progress: showProgress() }, work);
}

/** Prints a result as JSON or for a person, and ends with 1 if it is not `ok`. */
export function finish<T extends object>(
  flags: CommonFlags,
  result: T,
  format: (result: T) => string,
  errors: string[] = [],
): void {
  if (flags.json) printJson(result);
  else print(format(result));
  for (const error of errors) printError(error);
  if ('ok' in result && !result.ok) process.exitCode = 1;
}
