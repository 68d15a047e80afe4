import { load } from 'cheerio';
import type { Extraction } from '../../src/extract/extraction.ts';
import { judgePage } from '../../src/gate/page.ts';
import { npmManual, postgresPair } from '../sites.ts';
import { extractPage, MANUALS, type Manual, type Page, pagesIn } from './manuals.ts';
import { printTable } from './table.ts';

const NPM_RELEASES = [
  '11.4.2',
  '11.5.0',
  '11.5.1',
  '11.5.2',
  '11.6.0',
  '11.6.1',
  '11.6.2',
  '11.6.3',
  '11.6.4',
  '11.7.0',
];

/** What a reader gets from the generator's content container: its text, and where its links lead. */
function readerView({ html }: Page, manual: Manual) {
  const $ = load(html);
  $([manual.furniture ?? [], manual.neutral ?? []].flat().join()).remove();
  const content = $(manual.content);
  const links = content
    .find('a[href]')
    .toArray()
    .map(({ attribs }) => attribs.href!.replace(/#(ftn\.)?id-[\d.]+$/, ''));
  return { text: content.text().replace(/\s+/g, ' '), links: links.join() };
}

const holdOf = (page: Extraction, url: string, previous?: Extraction) =>
  judgePage(page, { url, previous, mustContain: [], minLength: 0 });

async function compare(label: string, olderFolder: string, newerFolder: string, manual: Manual) {
  const older = new Map(pagesIn(olderFolder).map((page) => [page.url, page]));
  const row = {
    Release: label,
    Pages: 0,
    'HTML differs': 0,
    'File differs': 0,
    'In links alone': 0,
    Unseen: 0,
    Missed: 0,
    Held: 0,
  };
  for (const page of pagesIn(newerFolder)) {
    const old = older.get(page.url);
    if (!old) continue;
    const [before, after] = [await extractPage(old), await extractPage(page)];
    const [saw, sees] = [readerView(old, manual), readerView(page, manual)];
    const changed = before.markdown !== after.markdown || before.title !== after.title;
    const findings = {
      'HTML differs': old.html !== page.html,
      'File differs': changed,
      'In links alone': changed && saw.text === sees.text && saw.links !== sees.links,
      Unseen: changed && saw.text === sees.text && saw.links === sees.links,
      Missed: !changed && saw.text.replaceAll(' ', '') !== sees.text.replaceAll(' ', ''),
      Held: holdOf(after, page.url, before) !== undefined,
    };
    row.Pages++;
    for (const [name, found] of Object.entries(findings)) row[name as keyof typeof findings] += Number(found);
    for (const name of ['Unseen', 'Missed', 'Held'] as const)
      if (findings[name]) console.error(`${label}: ${name}: ${page.url}`);
  }
  return row;
}

/** Which files change from release to release, beside what a reader would see change. */
export async function compareReleases() {
  const manual = (name: string) => MANUALS.find((candidate) => candidate.name === name)!;
  const rows = [await compare('PostgreSQL', ...postgresPair(), manual('PostgreSQL'))];
  for (const [index, version] of NPM_RELEASES.slice(1).entries())
    rows.push(await compare(`npm ${version}`, npmManual(NPM_RELEASES[index]!), npmManual(version), manual('npm')));
  printTable('Releases, each against the one before', rows);
}

/** Puts every page of every site before the gate as a new page, and names those that it holds. */
export async function listHolds() {
  const rows = [];
  for (const manual of MANUALS) {
    const pages = pagesIn(manual.folder());
    const held = [];
    for (const page of pages) {
      const extraction = await extractPage(page);
      const hold = extraction.forwardsTo ? undefined : holdOf(extraction, page.url);
      if (hold) held.push(`${new URL(page.url).pathname} (${hold.kind})`);
    }
    rows.push({ Site: manual.name, Pages: pages.length, Held: held.join(', ') || 'none' });
  }
  printTable('The gate, on every page', rows);
}
