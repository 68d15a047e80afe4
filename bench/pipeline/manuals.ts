import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { djangoManual, npmManual, postgresPair, pythonManual } from '../sites.ts';

export interface Manual {
  name: string;
  /** The folder of each release, oldest first. With only one, the workload `release` is left out. */
  releases(): string[];
  /** Where the content is. The peers are told, and freshcorpus is not. */
  content: string;
  /** The page that a dispatch names. */
  dispatched: string;
}

/** HTML by path. */
export type Pages = Record<string, string>;

export const MANUALS: Record<string, Manual> = {
  postgres: {
    name: 'PostgreSQL',
    releases: postgresPair,
    content: 'body > div:not(.navheader)',
    dispatched: '/routine-vacuuming.html',
  },
  npm: {
    name: 'npm',
    releases: () => ['11.5.2', '11.6.0'].map(npmManual),
    content: '#_content',
    dispatched: '/commands/npm-ci.html',
  },
  python: { name: 'Python', releases: () => [pythonManual()], content: 'div.body', dispatched: '/library/json.html' },
  django: {
    name: 'Django',
    releases: () => ['deb12u3', 'deb12u8'].map((revision) => djangoManual(revision)),
    content: '#yui-main',
    dispatched: '/topics/signing.html',
  },
};

/** Crawl4AI takes XHTML with an XML declaration for an error, so nobody is sent that line. */
export function readPages(folder: string): Pages {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.html'));
  const read = (name: string) => readFileSync(join(folder, name), 'utf8').replace(/^<\?xml[^>]*>\s*/, '');
  return Object.fromEntries(names.sort().map((name) => [`/${name}`, read(name)]));
}

/** Adds a start page that links to every other, so that all sides find the same pages. No side stores it. */
export function withContents(pages: Pages): Pages {
  const links = Object.keys(pages).map((path) => `<li><a href="${path}">${path}</a></li>`);
  const head = '<head><title>Contents</title><meta name="robots" content="noindex"></head>';
  return { ...pages, '/': `<!doctype html><html>${head}<body><ul>${links.join('\n')}</ul></body></html>` };
}

/** A word that no page has until it is edited. */
export const MARKER = 'quokkaberry';

/** Adds a sentence to the page's longest paragraph. */
export function edited(html: string): string {
  const [longest] = html.match(/<p>.*?<\/p>/gs)!.sort((a, b) => b.length - a.length);
  return html.replace(longest!, (paragraph) => `${paragraph.slice(0, -4)} The ${MARKER} setting turns this off.</p>`);
}
