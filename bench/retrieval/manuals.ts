import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'cheerio';
import { extract } from '../../src/extract/extract.ts';

export interface Page {
  /** Its file within the site, without `.html`. */
  name: string;
  title: string;
  markdown: string;
}

/** The manuals' own indexes supply queries and answers, so they stay out of the corpus, as do source listings. */
const INDEX_PAGE = /^(bookindex|genindex.*|py-modindex|search|_modules\/.*)$/;
const NAVIGATION = 'script, style, nav, .navheader, .navfooter, .headerlink, .id_link';

export const urlOf = (name: string): string => `https://docs.example/${name}.html`;

export const readHtml = (folder: string, name: string): Buffer => readFileSync(join(folder, `${name}.html`));

export function pageNames(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.html'))
    .map((file) => file.slice(0, -'.html'.length))
    .filter((name) => !INDEX_PAGE.test(name))
    .sort();
}

/** Pages as freshcorpus converts them, with no site-specific rule. */
export async function markdownPages(folder: string): Promise<Page[]> {
  const pages: Page[] = [];
  for (const name of pageNames(folder)) {
    const resource = { url: urlOf(name), contentType: 'text/html', body: readHtml(folder, name) };
    const { title, markdown } = await extract(resource, { remove: [], ignore: [] });
    pages.push({ name, title, markdown });
  }
  return pages;
}

/** A page as LangChain's loader is usually set up to give it: the main content's text, without navigation. */
export function plainText(folder: string, name: string): string {
  const $ = load(readHtml(folder, name).toString(), { xml: { xmlMode: false } });
  $(NAVIGATION).remove();
  const main = $('[role=main], #content, #yui-main');
  return (main.length ? main.first() : $('body'))
    .text()
    .replace(/\n\s*\n/g, '\n\n')
    .trim();
}
