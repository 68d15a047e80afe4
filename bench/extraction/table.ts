export function printTable(heading: string, rows: Record<string, string | number>[]) {
  const columns = Object.keys(rows[0] ?? {});
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => Object.values(row))];
  console.log(`\n## ${heading}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}
