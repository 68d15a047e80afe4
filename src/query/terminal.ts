import { count, truncate } from '../base/text.ts';
import { formatDuration } from '../base/time.ts';
import { formatSpending } from '../report/cost.ts';
import type { Answer, Findings, LiveCheck, SearchResult } from './results.ts';

export interface Screen {
  width: number;
  now: number;
}

const EXCERPT_LINES = 8;
const INDENT = '   ';
const LINK = /!?\[((?:[^[\]\\\n]|\\.){0,500})\]\(\w+:(?:[^()\s]|\([^()\s]*\))*(?: "[^"\n]*")?\)/g;

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];

/** Breaks at spaces, and keeps a line's indentation. */
function wrap(line: string, width: number): string[] {
  if (line.length <= width) return [line];
  const margin = ' '.repeat(Math.min(line.search(/\S/), width >> 1));
  const room = width - margin.length;
  const pieces = line.match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S{1,${room}}`, 'gu')) ?? [];
  return pieces.map((piece) => margin + piece.trimEnd());
}

/** The run of lines that holds most of the query's words, without link targets or the heading shown above it. */
function excerpt({ text, section, title }: SearchResult, query: string, width: number): string[] {
  const isShown = (line: string): boolean =>
    /^#+ /.test(line) && `${title} ${section}`.includes(line.replace(/^#+ /, ''));
  const lines = text
    .replace(LINK, '$1')
    .split('\n')
    .filter((line) => line.trim() && !isShown(line))
    .flatMap((line) => wrap(line, width));
  const wanted = new Set(wordsIn(query));
  const worth = lines
    .slice(0, Math.max(1, lines.length - EXCERPT_LINES + 1))
    .map(
      (_, at) =>
        new Set(wordsIn(lines.slice(at, at + EXCERPT_LINES).join(' ')).filter((word) => wanted.has(word))).size,
    );
  const start = Math.max(0, worth.indexOf(Math.max(...worth)));
  const shown = lines.slice(start, start + EXCERPT_LINES);
  return [...(start > 0 ? ['…'] : []), ...shown, ...(start + shown.length < lines.length ? ['…'] : [])];
}

function headline({ title, section, path }: SearchResult, width: number): string {
  const isWhole = section === title || section.startsWith(`${title} > `);
  const trail = (isWhole ? section : [title, section].filter(Boolean).join(' > ')) || path;
  return truncate(trail.replace(/\s+/g, ' ').replaceAll(' > ', ' › '), width);
}

/** `docs · changed 2027-01-02 · checked 3h ago · commit 1a2b3c4` */
function provenance(result: SearchResult, now: number): string {
  const { source, content_changed_time: changed, retrieved_time: retrieved, commit, stale } = result;
  const age = now - Date.parse(retrieved ?? '');
  return [
    source,
    changed && `changed ${changed.slice(0, 10)}`,
    retrieved && (age < 1000 ? 'checked just now' : `checked ${formatDuration(age).replace(/\.\d/, '')} ago`),
    commit ? `commit ${commit.slice(0, 7)}` : 'live from the site',
    stale && (retrieved ? 'STALE: past its max_age' : 'STALE: no check on record'),
  ]
    .filter(Boolean)
    .join(' · ');
}

function checkLine({ url, outcome, reason }: LiveCheck): string[] {
  if (outcome === 'unchanged') return [];
  if (outcome === 'changed') return [`  ${url} has changed. "freshcorpus refresh" will store that.`];
  if (outcome === 'unreviewed') return [`  ${url} has changed, and is shown as last reviewed.`];
  return [`  ${url} is ${outcome === 'gone' ? 'left out' : 'shown as stored'}: ${reason?.replace(/\.$/, '')}.`];
}

function remarks({ as_of: then, live }: Omit<Findings, 'results'>): string[] {
  const spent = (then ?? live)?.embedded;
  const cost = spent?.chunks ? `embedded ${formatSpending(spent)}` : 'nothing embedded';
  if (then) return [`As of commit ${then.commit.slice(0, 7)}; ${cost}.`];
  if (!live) return [];
  if (live.checks.length === 0) return ['Live: no hit is past its max_age, so none was checked.'];
  return [`Live: ${count(live.checks.length, 'page')} due for a check; ${cost}.`, ...live.checks.flatMap(checkLine)];
}

const paragraphs = (groups: string[][]): string =>
  groups
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');

export function formatFindings(findings: Findings, query: string, { width, now }: Screen): string {
  const room = width - INDENT.length - 2;
  const entries = findings.results.map((result, index) => [
    `${index + 1}. ${headline(result, room)}`,
    INDENT + (result.url || result.path),
    ...excerpt(result, query, room).map((line) => `${INDENT}│ ${line}`),
    INDENT + provenance(result, now),
  ]);
  const isDoubtful = !findings.live && findings.results.some(({ stale }) => stale);
  const hint = isDoubtful ? ['--live checks stale pages now, and "freshcorpus status" says why they lag.'] : [];
  return paragraphs([...(entries.length > 0 ? entries : [['Nothing matches.']]), remarks(findings), hint]);
}

/** What follows an answer's text. */
export function formatCitations(answer: Answer, { width, now }: Screen): string {
  const citations = answer.citations.flatMap((citation) => [
    `[${citation.number}] ${headline(citation, width - 5)}`,
    ...[citation.url || citation.path, provenance(citation, now)].map((line) => ` ${INDENT}${line}`),
  ]);
  return paragraphs([citations, answer.notices, remarks(answer)]);
}
