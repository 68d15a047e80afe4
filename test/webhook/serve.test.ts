import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { hosted } from '../review/support.ts';
import { article, Project, scratch } from '../support/project.ts';

const SECRET = 'a secret for this test';
const sign = (body: string, secret = SECRET) => `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;

async function serve(project: Project, ...flags: string[]) {
  project.env.FRESHCORPUS_WEBHOOK_SECRET = SECRET;
  const { child, output, done } = project.start('serve', '--port', '0', ...flags);
  onTestFinished(() => void child.kill('SIGKILL'));
  await Promise.race([once(child.stdout, 'data'), done]);
  const url = /http:\S+/.exec(output.stdout)?.[0];
  if (!url) throw new Error(output.stderr);
  async function send(
    payload: object | string,
    headersFor = (body: string) => ({ 'x-hub-signature-256': sign(body) }) as object,
  ) {
    const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
    const response = await fetch(url!, { method: 'POST', body, headers: { ...headersFor(body) } });
    return { status: response.status, ...((await response.json()) as { errors?: string[] }) };
  }
  return { send, child, done };
}

test('it will not start without a secret', async () => {
  const { code, stderr } = await new Project(scratch()).run('serve', '--port', '0');
  expect([code, stderr]).toEqual([2, expect.stringContaining('FRESHCORPUS_WEBHOOK_SECRET')]);
});

test('it refreshes the named pages, and acknowledges only what is done', async () => {
  const { site, project, page } = await hosted({ source: { pages: { '/': { max_age: '1s' } } } });
  await project.json('refresh', '--push');
  // The home page is now late, which is no fault of a delivery.
  await sleep(1000);
  const { send, child, done } = await serve(project, '--push');
  const changed = (name: string) => send({ event: 'content_changed', url: `${site.url}/${name}` });

  Object.assign(site.pages, { '/alpha': article('alpha', '$24'), '/beta': article('beta', '$31') });
  expect(await Promise.all(['alpha', 'beta'].map(changed))).toMatchObject([{ status: 200 }, { status: 200 }]);
  expect(page('alpha')).toContain('$24');
  expect(await project.found('beta plan costs')).toContain('$31');

  site.pages['/gamma'] = { status: 403 };
  expect(await changed('gamma')).toMatchObject({ status: 502, errors: [expect.stringContaining('/gamma')] });
  expect((await send({ event: 'content_changed', url: 'https://elsewhere.example/' })).status).toBe(400);

  site.pages['/gamma'] = (_, response) => {
    child.kill('SIGTERM');
    response.setHeader('content-type', 'text/html').end(article('gamma', '$40'));
  };
  expect(await changed('gamma')).toMatchObject({ status: 200, changed: true });
  expect((await done).code).toBe(0);
});

test('it forwards what is signed and well formed, and nothing else', async () => {
  const { site, project, github } = await hosted();
  project.env = github.env;
  const { send } = await serve(project, '--forward', '--header', 'X-KnowledgeSDK-Signature');
  const signed = (body: string) => ({ 'x-knowledgesdk-signature': sign(body) });
  const url = `${site.url}/alpha`;
  const good = { event: 'page_removed', url };
  const answers = await Promise.all([
    send(good),
    send(good, (body) => ({ 'x-knowledgesdk-signature': sign(body, 'another secret') })),
    send(good, (body) => signed(`${body} `)),
    send(good, () => ({ 'x-knowledgesdk-signature': 'sha256=abc' })),
    send({ ...good, padding: 'x'.repeat(70_000) }, signed),
    send('{', signed),
    send('null', signed),
    send({ event: 'ping', url }, signed),
    send({ event: 'page_removed', url: 'https://elsewhere.example/' }, signed),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 401, 413, 400, 400, 400, 400]);
  expect(github.log).toEqual([]);

  expect((await send({ ...good, accept: true }, signed)).status).toBe(200);
  expect(github.dispatches).toEqual([{ event_type: 'page_removed', client_payload: { urls: [url] } }]);
  github.permissions = [];
  expect(await send(good, signed)).toMatchObject({ status: 502, errors: [expect.stringContaining('contents: write')] });
  expect(site.log).toEqual([]);

  github.permissions = ['contents'];
  const outside = new Project(scratch());
  outside.env = github.env;
  expect((await (await serve(outside, '--forward', 'acme/kb')).send(good)).status).toBe(200);
});
