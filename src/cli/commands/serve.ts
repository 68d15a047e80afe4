import type { AddressInfo } from 'node:net';
import type { Command } from 'commander';
import type { ServeOptions } from '../../app/serve.ts';
import { addCommand, type CommonFlags, finish, wholeNumber } from '../command.ts';
import { print } from '../output.ts';

export function addServeCommands(program: Command): void {
  addCommand(
    program,
    'serve',
    'receive webhooks signed with FRESHCORPUS_WEBHOOK_SECRET, and refresh the pages they name',
  )
    .option('--port <n>', 'the port to listen on', wholeNumber, 8787)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--header <name>', 'the header that carries the signature', 'x-hub-signature-256')
    .option('--forward [owner/repo]', 'send each to GitHub as a repository_dispatch, instead of refreshing here')
    .option('--push', 'push commits and crawl state, and open pull requests')
    .action(async (flags: CommonFlags & Omit<ServeOptions, 'log'>) => {
      const { serve } = await import('../../app/serve.ts');
      const server = await serve({ ...flags, log: (line) => print(line, process.stderr) }, { push: flags.push });
      // Deliveries under way are finished. A second signal ends the process at once.
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => server.close());
      const { address, family, port } = server.address() as AddressInfo;
      const url = `http://${family === 'IPv6' ? `[${address}]` : address}:${port}/`;
      finish(flags, { url }, () => `Listening on ${url}`);
    });
}
