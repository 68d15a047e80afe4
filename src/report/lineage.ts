import { count } from '../base/text.ts';
import type { Cause, History, PageDiff, PageVersion, Snapshot } from '../lineage/results.ts';
import { abridged, aligned, indent, shortCommit, shortTime } from './lines.ts';

const AUTHORS: Record<Cause, string> = {
  site: 'the site',
  rules: 'our rules',
  person: 'a person',
  unknown: 'the site or our rules',
};
const TOP = '(top of the page)';

function whatChanged({ moved_from, sections }: PageVersion): string {
  const headings = new Set(sections.map(({ heading }) => heading.split(' > ').at(-1) || TOP));
  return [...(moved_from ? [`from ${moved_from}`] : []), ...abridged([...headings], 3)].join(', ');
}

export function formatHistory({ url, path, versions, notices }: History): string {
  const rows = versions.map((version) => [
    shortTime(version.time),
    shortCommit(version.commit),
    version.kind,
    AUTHORS[version.cause],
    whatChanged(version),
  ]);
  return [
    `${url || path}: ${count(versions.length, 'version')}`,
    '',
    ...aligned([['When (UTC)', 'Commit', 'What', 'By', 'Where'], ...rows]),
    ...(notices.length > 0 ? ['', ...notices] : []),
  ].join('\n');
}

function side(snapshot: Snapshot | null): string {
  if (!snapshot) return 'no page';
  const { commit, content_changed_time: changed } = snapshot;
  return shortCommit(commit) + (changed ? ` (content of ${shortTime(changed)})` : '');
}

export function formatDiff({ url, from, to, causes, sections, notices }: PageDiff): string {
  const by =
    causes.length > 0 ? `, changed by ${new Intl.ListFormat('en').format(causes.map((cause) => AUTHORS[cause]))}` : '';
  const signed = (sign: string, text: string): string[] =>
    text ? text.split('\n').map((line) => `${sign} ${line}`) : [];
  const fields = (['url', 'title'] as const).flatMap((field) =>
    from && to && from[field] !== to[field] ? [[field, `- ${from[field]}`, `+ ${to[field]}`]] : [],
  );
  const parts = [
    ...fields,
    ...sections.map(({ heading, kind, before, after }) => [
      `${heading || TOP} (${kind})`,
      ...signed('-', before),
      ...signed('+', after),
    ]),
  ].flatMap(([heading = '', ...lines]) => ['', heading, ...indent(lines)]);
  return [
    url,
    `${side(from)} → ${side(to)}${by}`,
    ...(parts.length > 0 ? parts : ['', 'No section differs.']),
    ...(notices.length > 0 ? ['', ...notices] : []),
  ].join('\n');
}
