import { expect, test } from 'vitest';
import { requestOf } from '../../src/action/request.ts';
import { parseConfig } from '../../src/config/parse.ts';

const [DOCS, SHOP] = ['https://a.example/docs/start', 'https://b.example/price list'];
const config = parseConfig('sources: {docs: {url: "https://a.example/docs/"}, shop: {url: "https://b.example/"}}', {});
const request = (name: string, payload = {}, inputs: Record<string, string> = {}) =>
  requestOf((input) => inputs[input] ?? '', { name, payload }, config);
const hinted = (client_payload: unknown, inputs = {}) =>
  request('repository_dispatch', { action: 'content_changed', client_payload }, inputs);

test('the event picks the job', () => {
  expect(request('schedule')).toMatchObject({ command: 'refresh', urls: [], due: false });
  for (const event of ['push', 'pull_request']) expect(request(event)!.command).toBe('index');
  expect(request('pull_request', {}, { 'dry-run': 'true' })).toMatchObject({ command: 'refresh', dryRun: true });
  const inputs = { source: 'docs', url: `${DOCS}, ${DOCS}2`, accept: 'true', full: true, rebuild: 'false' };
  expect(request('workflow_dispatch', { inputs })).toMatchObject({
    source: 'docs',
    urls: [DOCS, `${DOCS}2`],
    accept: true,
    full: true,
    rebuild: false,
  });
});

test('a dispatch names pages and can ask for nothing else', () => {
  expect(hinted({ url: DOCS, urls: [SHOP], accept: true, rebuild: true }, { due: 'true' })).toMatchObject({
    urls: [DOCS, SHOP],
    accept: false,
    rebuild: false,
    due: false,
  });
  expect(hinted({ source: 'shop' })).toMatchObject({ source: 'shop', urls: [] });
});

test("a job with a source of its own takes only that source's share", () => {
  expect(hinted({ urls: [DOCS, SHOP] }, { source: 'shop' })!.urls).toEqual([SHOP]);
  expect(hinted({ url: DOCS }, { source: 'shop' })).toBeUndefined();
  expect(hinted({ source: 'docs' }, { source: 'shop' })).toBeUndefined();
});

test.each([
  [null, 'needs "url", "urls" or "source"'],
  [{ url: 'https://a.example/blog/' }, 'outside every source'],
  [{ url: SHOP, source: 'docs' }, 'outside every source'],
  [{ url: 'not an address' }, 'outside every source'],
  [{ urls: [7] }, '"urls" must be text'],
  [{ source: 'blog' }, 'no source "blog"'],
])('a dispatch of %j is refused', (payload, message) => {
  expect(() => hinted(payload)).toThrow(message);
});

test('wrong inputs are refused by name', () => {
  expect(() => request('schedule', {}, { command: 'sync' })).toThrow('"command" must be one of');
  expect(() => request('schedule', {}, { full: 'yes' })).toThrow('"full" must be true or false');
});
