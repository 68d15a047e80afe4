import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { chunkPage, type Piece } from '../../src/chunk/chunk.ts';
import { cached } from '../sites.ts';
import { type Page, plainText } from './manuals.ts';

export interface Chunking {
  name: string;
  split(page: Page, folder: string): Promise<Omit<Piece, 'tokens'>[]>;
}

const PACKAGES = ['@langchain/textsplitters@1', '@langchain/core@1'];

function langChain(kind: 'plain' | 'Markdown', chunkSize: number): Chunking {
  const peers = cached('langchain-splitters', (cwd) =>
    execFileSync('npm', ['install', '--prefix', '.', ...PACKAGES], { cwd }),
  );
  const library = createRequire(join(peers, 'package.json'))('@langchain/textsplitters');
  const Splitter = kind === 'plain' ? library.RecursiveCharacterTextSplitter : library.MarkdownTextSplitter;
  // The overlap stays at LangChain's default of 200 characters.
  const splitter = new Splitter({ chunkSize });
  return {
    name: `LangChain ${kind} ${chunkSize}`,
    async split(page, folder) {
      const texts: string[] = await splitter.splitText(kind === 'plain' ? plainText(folder, page.name) : page.markdown);
      return texts.map((text, ordinal) => ({ section: '', ordinal, headings: [], text, embedText: text }));
    },
  };
}

export const CHUNKINGS: Chunking[] = [
  { name: 'freshcorpus', split: async (page) => chunkPage(page) },
  langChain('plain', 1000),
  langChain('plain', 2000),
  langChain('Markdown', 1000),
  langChain('Markdown', 2000),
];
