/**
 * Horizontal bars in Mermaid, which GitHub draws, on an axis that reaches at least `floor`. Labels are ours or source
 * names, and so hold no quotes.
 */
export function barChart(title: string, series: [label: string, value: number][], floor = 1): string {
  const values = series.map(([, value]) => Number(value.toFixed(1)));
  const look = {
    xyChart: { width: 700, height: 110 + 30 * series.length },
    themeVariables: { xyChart: { plotColorPalette: '#2f81f7' } },
  };
  return [
    '```mermaid',
    `%%{init: ${JSON.stringify(look)}}%%`,
    'xychart-beta horizontal',
    `  title "${title}"`,
    `  x-axis [${series.map(([label]) => `"${label}"`).join(', ')}]`,
    `  y-axis 0 --> ${Math.max(floor, ...values)}`,
    `  bar [${values.join(', ')}]`,
    '```',
  ].join('\n');
}
