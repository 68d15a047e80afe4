import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFile, cp, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SITE, serve } from './serve.ts';

const CLI = process.argv[2] ?? join(import.meta.dirname, '../dist/cli.js');
const folder = await mkdtemp(join(tmpdir(), 'freshcorpus-demo-'));
const [site, repository] = [join(folder, 'site'), join(folder, 'repository')];

function say(text: string): void {
  console.log(`\n# ${text}`);
}

async function succeeds(program: 'freshcorpus' | 'git', ...args: string[]): Promise<boolean> {
  console.log(`$ ${program} ${args.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}`);
  const [command, ...lead] = program === 'git' ? ['git', '--no-pager'] : [process.execPath, CLI];
  const [code] = await once(
    spawn(command as string, [...lead, ...args], { cwd: repository, stdio: 'inherit' }),
    'close',
  );
  return code === 0;
}

async function run(program: 'freshcorpus' | 'git', ...args: string[]): Promise<void> {
  if (!(await succeeds(program, ...args))) throw new Error(`${program} ${args[0]} failed`);
}

await Promise.all([cp(SITE, site, { recursive: true }), mkdir(repository)]);
const server = await serve(site, 0);
try {
  say('Track a copy of the example site, in a new repository.');
  await run('git', 'init', '--quiet');
  await run('freshcorpus', 'init', `http://127.0.0.1:${(server.address() as AddressInfo).port}/`);

  say('The first run commits every page as Markdown, and embeds it with a local model (a 23 MB download, once).');
  if (!(await succeeds('freshcorpus', 'refresh'))) {
    say('Without the model, the demo goes on with keyword search alone.');
    await appendFile(join(repository, 'freshcorpus.yml'), 'embedding: {provider: none}\n');
    await run('freshcorpus', 'refresh');
  }

  say('Nothing has changed, so a second run commits and embeds nothing.');
  await run('freshcorpus', 'refresh');

  say('The site now allows 30 days for a refund instead of 14, and stamps a new build number on its footer.');
  const page = join(site, 'refunds.html');
  await writeFile(page, (await readFile(page, 'utf8')).replace('14 days', '30 days').replace('4817', '4818'));
  await run('freshcorpus', 'refresh');

  say('The commit holds the change, and none of the noise.');
  await run('git', 'show', '--word-diff', '--unified=0', '--format=%s');

  say('The index has the new answer.');
  await run('freshcorpus', 'search', 'how long do I have to get my money back', '--limit', '1');
} finally {
  server.close();
  await rm(folder, { recursive: true, force: true });
}
