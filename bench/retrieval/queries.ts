import { readdirSync, readFileSync } from 'node:fs';
import { type Cheerio, type CheerioAPI, load } from 'cheerio';
import type { Element } from 'domhandler';
import { digest } from '../../src/base/hash.ts';
import { oneLine } from '../../src/chunk/plain.ts';
import { pageNames, plainText, readHtml } from './manuals.ts';

export interface Query {
  text: string;
  /** A result from any of these pages is a hit. */
  pages: string[];
}

export type QuerySets = Record<'index' | 'plain' | 'release', Query[]>;

const INDEX_SAMPLE = 1000;
const QUESTIONS = new URL('questions/', import.meta.url);

/** The questions in the files whose names start with this. */
export function plainQuestions(prefix: string): Query[] {
  return readdirSync(QUESTIONS)
    .filter((file) => file.startsWith(prefix))
    .flatMap((file) => readFileSync(new URL(file, QUESTIONS), 'utf8').split('\n'))
    .filter((line) => line && !line.startsWith('# '))
    .map((line) => line.split('\t'))
    .map(([text, pages]) => ({ text: text!, pages: pages!.split(' ') }));
}

function pagesOf($: CheerioAPI, links: Cheerio<Element>): string[] {
  return links.toArray().flatMap((link) => /^([^#]+)\.html/.exec($(link).attr('href') ?? '')?.[1] ?? []);
}

/** The same entries on every run, whatever their order. Symbols such as `&&` are no query. */
function sample(entries: Query[], folder: string): Query[] {
  const present = new Set(pageNames(folder));
  return entries
    .filter(({ text, pages }) => pages.some((page) => present.has(page)) && /[a-z]{2}/i.test(text))
    .sort((a, b) => digest(a.text).localeCompare(digest(b.text)))
    .slice(0, INDEX_SAMPLE);
}

/** Each template, about each release whose notes have something to say on it. */
function releaseQuestions(folder: string, notes: RegExp, templates: [question: string, topic: RegExp][]): Query[] {
  return pageNames(folder).flatMap((page) => {
    const version = notes.exec(page)?.[1]?.replace('-', '.');
    if (!version) return [];
    const text = plainText(folder, page);
    return templates
      .filter(([, topic]) => topic.test(text))
      .map(([question]) => ({ text: question.replace('%', version), pages: [page] }));
  });
}

export function postgresQueries(folder: string): QuerySets {
  const $ = load(readHtml(folder, 'bookindex').toString());
  const term = (entry: Cheerio<Element>) => oneLine(entry.contents().first().text()).replace(/,$| \(see.*/, '');
  const entries = $('.indexdiv dt')
    .toArray()
    .map((element) => ({
      text: `${term($(element).closest('dd').prev('dt'))} ${term($(element))}`.trim(),
      pages: pagesOf($, $(element).children('a.indexterm')),
    }));
  return {
    index: sample(entries, folder),
    plain: plainQuestions('postgres'),
    release: releaseQuestions(folder, /^release-(15-\d+)$/, [
      ['When was % released?', /Release date/],
      ['Do I need to dump and restore when upgrading to %?', /dump\/restore/],
      ['Which time zones changed in release %?', /time zone data/],
      ['What was fixed in pg_dump in %?', /pg_dump/],
      ['memory leaks fixed in version %', /memory leak/i],
    ]),
  };
}

function sphinxIndex(folder: string, page: string): Query[] {
  const $ = load(readHtml(folder, page).toString());
  const term = (entry: Cheerio<Element>) => oneLine(entry.contents().not('ul').text()).replace(/(, \[\d+\])+$/, '');
  const entries = $('.indextable li')
    .toArray()
    .map((element) => {
      const own = term($(element));
      const parent = term($(element).parent().closest('li'));
      // `close() (aifc method)` above `(chunk method)` means `close() (chunk method)`.
      const head = own.startsWith('(') ? parent.replace(/ \(.*/, '') : parent;
      return { text: `${head} ${own}`.trim(), pages: pagesOf($, $(element).children('a')) };
    });
  return sample(entries, folder);
}

export function djangoQueries(folder: string): QuerySets {
  return {
    index: sphinxIndex(folder, 'genindex'),
    plain: plainQuestions('django'),
    release: releaseQuestions(folder, /^releases\/(\d\.\d+(?:\.\d+)?)$/, [
      ['Which features were deprecated in Django %?', /Features deprecated in/],
      ['What breaks when I upgrade to %?', /Backwards.incompatible changes in/],
      ['Which security issues did % fix?', /CVE-/],
      ['admin bugs fixed in version %', /Bugfixes.*\badmin\b/s],
    ]),
  };
}

export function pythonQueries(folder: string): QuerySets {
  return {
    index: sphinxIndex(folder, 'genindex-all'),
    plain: plainQuestions('python'),
    release: releaseQuestions(folder, /^whatsnew\/(\d\.\d+)$/, [
      ['What was deprecated in Python %?', /deprecated/i],
      ['What got faster in Python %?', /Optimizations|Performance/],
      ['Which modules were added in %?', /New Modules|New and Improved Modules/i],
      ['What do I have to change to port my code to %?', /Porting to/i],
      ['C API changes in version %', /C API/],
    ]),
  };
}
