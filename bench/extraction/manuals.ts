import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from '../../src/extract/extract.ts';
import { debianPackage, npmManual, postgresPair, pythonManual } from '../sites.ts';

/** A real site, and where its generator puts things. The extractor never sees these selectors. */
export interface Manual {
  name: string;
  generator: string;
  folder: () => string;
  /** The generator's content container. All text outside it is furniture. */
  content: string;
  /** Furniture that the generator puts inside the container. */
  furniture?: string;
  /** Counts neither way: lists of the page's own headings, and labels of controls. */
  neutral?: string;
  /** Chosen after the rules were written. */
  heldOut?: boolean;
}

export interface Page {
  url: string;
  html: string;
}

const debian = (name: string, path: string) => () => join(debianPackage(name), 'usr/share/doc', path);

export const MANUALS: Manual[] = [
  {
    name: 'PostgreSQL',
    generator: 'DocBook XSL',
    folder: () => postgresPair()[1],
    content: 'body',
    furniture: '.navheader, .navfooter',
    neutral: '.sect1 > .toc',
  },
  { name: 'Python', generator: 'Sphinx', folder: pythonManual, content: 'div.body', neutral: '.contents' },
  {
    name: 'npm',
    generator: 'its own',
    folder: () => npmManual('11.6.0'),
    content: '#_content, header.title',
    neutral: '#table_of_contents',
  },
  { name: 'MkDocs', generator: 'MkDocs', folder: debian('mkdocs-doc', 'mkdocs/html'), content: '[role=main]' },
  {
    name: 'Git',
    generator: 'AsciiDoc',
    folder: debian('git-doc', 'git-doc'),
    content: '#header, #content',
    neutral: '#toc',
  },
  {
    name: 'Apache httpd',
    generator: 'XSLT',
    folder: debian('apache2-doc', 'apache2-doc/manual/en'),
    content: '#page-content',
    furniture: '.toplang, .top',
    neutral: '#quickview',
  },
  {
    name: 'Node.js',
    generator: 'its own',
    folder: debian('nodejs-doc', 'nodejs/api'),
    content: '#apicontent',
    neutral: '#toc',
  },
  {
    name: 'SQLite',
    generator: 'Tcl and hand-written',
    folder: debian('sqlite3-doc', 'sqlite3'),
    content: 'body',
    furniture: 'body > .nosearch:first-of-type, p:has(#mtimelink)',
    neutral: '.fancy_toc',
  },
  {
    name: 'Erlang',
    generator: 'erl_docgen',
    folder: debian('erlang-doc', 'erlang-doc'),
    content: '#content',
    furniture: '.footer',
    heldOut: true,
  },
  {
    name: 'Commons Lang',
    generator: 'Javadoc',
    folder: debian('libcommons-lang3-java-doc', 'libcommons-lang3-java/api'),
    content: 'main',
    heldOut: true,
  },
];

export function pagesIn(folder: string): Page[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith('.html'))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .map((file) => ({ url: `https://docs.example${file.slice(folder.length)}`, html: readFileSync(file, 'utf8') }));
}

export function extractPage({ url, html }: Page) {
  return extract({ url, contentType: 'text/html; charset=utf-8', body: Buffer.from(html) }, { remove: [], ignore: [] });
}
