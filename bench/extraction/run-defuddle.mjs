// Usage: node run-defuddle.mjs PAGES OUTPUT, both JSON lines, from the folder where defuddle is installed.
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const { Defuddle } = await import(pathToFileURL('node_modules/defuddle/dist/node.js').href);
const [pagesFile, outputFile] = process.argv.slice(2);
const lines = [];
for (const line of readFileSync(pagesFile, 'utf8').split('\n')) {
  const { url, html } = JSON.parse(line);
  const start = process.cpuUsage();
  const { title, content } = await Defuddle(html, url, { markdown: true, useAsync: false });
  const { user, system } = process.cpuUsage(start);
  // It takes the first heading out of the body and returns it as the title.
  lines.push(JSON.stringify({ markdown: `# ${title}\n\n${content}`, ms: (user + system) / 1000 }));
}
writeFileSync(outputFile, lines.join('\n'));
