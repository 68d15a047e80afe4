import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { hosted } from '../review/support.ts';
import { checkout } from '../support/action.ts';
import { CLEAN_ENV, scratch } from '../support/project.ts';

const basic = (token: string) => `basic ${btoa(`x-access-token:${token}`)}`;

/** Real git over HTTP, as `/acme/kb`. Like GitHub, it refuses a request with two Authorization headers. */
async function serveGit(remote: string) {
  const seen: string[][] = [];
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url!, 'http://localhost');
    const { headers, headersDistinct } = request;
    seen.push(headersDistinct.authorization ?? []);
    if (seen.at(-1)!.length !== 1) return response.writeHead(400).end();
    const backend = spawn('git', ['http-backend'], {
      env: {
        ...CLEAN_ENV,
        GIT_HTTP_EXPORT_ALL: '1',
        PATH_TRANSLATED: pathname.replace('/acme/kb', remote),
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        REMOTE_USER: 'x-access-token',
        CONTENT_TYPE: headers['content-type'],
        HTTP_CONTENT_ENCODING: headers['content-encoding'],
        GIT_PROTOCOL: headersDistinct['git-protocol']?.[0],
      },
    });
    request.pipe(backend.stdin.on('error', () => {}));
    const output = await buffer(backend.stdout);
    const end = output.indexOf('\r\n\r\n');
    const fields = String(output.subarray(0, end)).split('\r\n');
    response.writeHead(200, Object.fromEntries(fields.map((field) => field.split(': ')))).end(output.subarray(end + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}

test.each(['v5', 'v6', 'persist-credentials: false'])(
  "git sends one Authorization header, the step's token, after checkout %s",
  async (kind) => {
    const { github, run, page } = await hosted({}, ['alpha']);
    const { url, seen } = await serveGit(github.remote);
    const workspace = checkout(github.remote, { sparse: true });
    workspace.git('remote', 'set-url', 'origin', `${url}/acme/kb`);
    const header = [`http.${url}/.extraheader`, `AUTHORIZATION: ${basic('token-of-the-checkout')}`];
    if (kind === 'v5') workspace.git('config', ...header);
    if (kind === 'v6') {
      const file = join(scratch(), 'git-credentials.config');
      workspace.git('config', '--file', file, ...header);
      workspace.git('config', `includeIf.gitdir:${workspace.root}/.git.path`, file);
    }
    const config = workspace.git('config', '--list');
    expect(config.includes('AUTHORIZATION')).toBe(kind.startsWith('v'));

    await run({ workspace, env: { GITHUB_SERVER_URL: url } });
    expect(page('alpha')).toContain('$19');
    expect(new Set(seen.map(String))).toEqual(new Set([basic(github.token)]));
    expect(workspace.git('config', '--list')).toBe(config);
  },
);
