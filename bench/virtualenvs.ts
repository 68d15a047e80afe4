import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../src/base/hash.ts';
import { cached } from './sites.ts';

const INDEXERS = [
  'langchain-core==1.9.8',
  'langchain-classic==1.1.0',
  'langchain-community==0.4.2',
  'langchain-text-splitters==1.2.0',
  'langchain-openai==1.8.11',
  'langchain-weaviate==0.0.8',
  'llama-index-core==0.14.26',
  'llama-index-embeddings-openai==0.8.0',
  'llama-index-vector-stores-weaviate==1.7.1',
  'beautifulsoup4==4.15.0',
  'greenlet==3.5.6',
  'lxml==6.2.1',
  'openai==3.77.0',
  'weaviate-client==4.25.1',
];
const CRAWLERS = ['crawl4ai==0.9.6', 'trafilatura==2.4.0'];

const ROOT = join(import.meta.dirname, '..');
const PYTHON = `python${readFileSync(join(ROOT, '.python-version'), 'utf8').trim()}`;

function python(name: string, packages: string[]): string {
  const folder = cached(`${PYTHON}-${name}`, (cwd) => {
    execFileSync(PYTHON, ['-m', 'venv', cwd], { cwd: ROOT });
    execFileSync('bin/python', ['-m', 'pip', 'install', '--quiet', '--no-compile', ...packages], { cwd });
  });
  return join(folder, 'bin/python');
}

export const indexersPython = () => python(`indexers-${digest(INDEXERS.join())}`, INDEXERS);
export const crawlersPython = () => python(CRAWLERS.join('+'), CRAWLERS);
