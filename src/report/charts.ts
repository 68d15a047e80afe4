/** Mermaid, which GitHub draws. Labels are ours or source names, and so hold no quotes. */
export type Series = [label: string, value: number][];

const fenced = (lines: string[]): string => ['```mermaid', ...lines, '```'].join('\n');

/** Horizontal bars, on an axis that reaches at least `floor`. */
export function barChart(title: string, series: Series, floor = 1): string {
  const values = series.map(([, value]) => Math.round(value));
  const look = {
    xyChart: { width: 700, height: 110 + 30 * series.length },
    themeVariables: { xyChart: { plotColorPalette: '#2f81f7' } },
  };
  return fenced([
    `%%{init: ${JSON.stringify(look)}}%%`,
    'xychart-beta horizontal',
    `  title "${title}"`,
    `  x-axis [${series.map(([label]) => `"${label}"`).join(', ')}]`,
    `  y-axis 0 --> ${Math.max(floor, ...values)}`,
    `  bar [${values.join(', ')}]`,
  ]);
}

export function pieChart(title: string, series: Series): string {
  const slices = series.filter(([, value]) => value > 0).map(([label, value]) => `  "${label}" : ${value}`);
  return slices.length > 0 ? fenced([`pie showData title ${title}`, ...slices]) : '';
}
