import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '../sites.ts';
import { crawlersPython } from '../virtualenvs.ts';

const DEFUDDLE = 'defuddle@0.19.13';

/** Converts each page of a JSON-lines file, and writes `{markdown, ms}` lines to another. */
export type Converter = (pagesFile: string, outputFile: string) => void;

const here = (name: string) => join(import.meta.dirname, name);
const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });

function python(peer: string): Converter {
  return (pagesFile, outputFile) => run('.', crawlersPython(), here('run_python_peer.py'), peer, pagesFile, outputFile);
}

const defuddle: Converter = (pagesFile, outputFile) => {
  const folder = cached(DEFUDDLE, (into) => {
    writeFileSync(join(into, 'package.json'), '{}');
    run(into, 'npm', 'install', '--silent', DEFUDDLE);
  });
  run(folder, process.execPath, here('run-defuddle.mjs'), pagesFile, outputFile);
};

export const PEERS: Record<string, Converter> = {
  'Crawl4AI 0.9.6': python('crawl4ai'),
  'trafilatura 2.4.0': python('trafilatura'),
  'defuddle 0.19.13': defuddle,
};
