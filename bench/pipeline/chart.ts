import { MANUALS } from './manuals.ts';
import { figure, type Group } from './report.ts';
import { labelOf, type Row } from './results.ts';
import { SIDES } from './sides.ts';

const [WIDTH, LABELS, BARS, LINE, MARGIN] = [880, 205, 150, 22, 20];
const PANELS = { build: 'First build', release: 'A real release', unchanged: 'Nothing changed' };

// The chart brings its own background, so it is legible even where the page's theme is not the system's.
const STYLE = `
svg { --paper: #fff; --ink: #1f2328; --ours: #1a7f37; --peer: #8c959f }
@media (prefers-color-scheme: dark) { svg { --paper: #0d1117; --ink: #e6edf3; --ours: #3fb950; --peer: #6e7681 } }
text { font: 13px system-ui, sans-serif; fill: var(--ink) }
.title { font-weight: 600; font-size: 14px }
.paper { fill: var(--paper) } .ours { fill: var(--ours) } .peer { fill: var(--peer) }`;

function panel(title: string, rows: Row[], of: (row: Row) => number): string[] {
  const longest = Math.max(...rows.map(of)) || 1;
  const bars = rows.map((row, index) => {
    const [y, length] = [(index + 1) * LINE, Math.max(1, Math.round((of(row) / longest) * BARS))];
    const kind = labelOf(row).startsWith('freshcorpus') ? 'ours' : 'peer';
    return (
      `<text y="${y + 13}">${labelOf(row)}</text>` +
      `<rect class="${kind}" x="${LABELS}" y="${y + 1}" width="${length}" height="15" rx="2"/>` +
      `<text x="${LABELS + length + 6}" y="${y + 13}">${figure(of(row))}</text>`
    );
  });
  return [`<text class="title" y="13">${title}</text>`, ...bars];
}

/** The pipelines side by side, with no latency, on the PostgreSQL manual or else the first site that was measured. */
export function chart(groups: Group[]): string {
  const candidates = groups.filter(([{ suite, latency }]) => suite === 'compare' && latency === 0);
  const group = candidates.find(([{ site }]) => site === 'postgres') ?? candidates[0];
  if (!group) throw new Error('A chart needs results of --suite compare --latency 0.');
  const rowsOf = (workload: string) => group.filter((row) => row.workload === workload && SIDES[row.side!]!.indexes);
  const panels = [
    panel('Tokens embedded for a real release', rowsOf('release'), (row) => row.tokens!),
    ...Object.entries(PANELS).map(([name, title]) => panel(`${title}, seconds`, rowsOf(name), (row) => row.seconds!)),
  ].filter((lines) => lines.length > 1);

  const step = (Math.max(...panels.map((lines) => lines.length)) + 1) * LINE;
  const height = Math.ceil(panels.length / 2) * step + 2 * MARGIN + 13;
  const placed = panels.map((lines, index) => {
    const [x, y] = [MARGIN + ((index % 2) * (WIDTH - MARGIN)) / 2, MARGIN + Math.floor(index / 2) * step];
    return `<g transform="translate(${x} ${y})">\n${lines.join('\n')}\n</g>`;
  });
  const { name } = MANUALS[group[0].site!]!;
  const caption = `The ${name} manual into Weaviate, with an instant embedder. Whole processes; shorter is better.`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">
<title>${caption}</title>
<style>${STYLE}</style>
<rect class="paper" width="100%" height="100%" rx="6"/>
${placed.join('\n')}
<text x="${MARGIN}" y="${height - MARGIN}">${caption}</text>
</svg>
`;
}
