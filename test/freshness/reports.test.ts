import { expect, test } from 'vitest';
import type { SourceStatus, Status } from '../../src/freshness/status.ts';
import { spreadOf } from '../../src/freshness/verdict.ts';
import { formatStatus } from '../../src/report/freshness.ts';
import { issueWording } from '../../src/report/issue.ts';
import { statusSummary } from '../../src/report/status-summary.ts';

function breached(sources: number, pages: number, reason: string): Status {
  const source = (name: string): SourceStatus => ({
    name,
    ok: false,
    verdict: 'late',
    on_breach: 'fail',
    max_age: 3600,
    pages,
    contract_used: 2,
    observation_age: null,
    ingestion_lag: null,
    waiting: { fetch: pages, gate: 0, review: 0, index: 0 },
    late: Array.from({ length: pages }, (_, index) => ({
      url: `https://example.com/${index}`,
      path: `corpus/${name}/${index}.md`,
      stage: 'fetch',
      reason,
      age: 7200,
      limit: 3600,
    })),
    problems: [],
    probes: [],
    synced_time: null,
    notices: [],
  });
  const names = Array.from({ length: sources }, (_, index) => `source-${index}`);
  return { ok: false, checked_time: '2030-01-01T12:00:00.000Z', sources: names.map(source), notices: [] };
}

test('percentiles go by nearest rank', () => {
  const spans = Array.from({ length: 200 }, (_, index) => (200 - index) * 1000);
  expect([spreadOf(spans), spreadOf([])]).toEqual([{ median: 100, p95: 190, worst: 200 }, null]);
});

test('a large breach fits the terminal, the summary and the issue', () => {
  expect(formatStatus(breached(1, 5000, 'down')).split('\n').length).toBeLessThan(15);
  const status = breached(250, 20, '語'.repeat(5000));
  expect(Buffer.byteLength(statusSummary(status))).toBeLessThan(2 ** 20);
  const { title, body } = issueWording(status)!;
  expect([title.length <= 256, body.length <= 65_536]).toEqual([true, true]);
  expect(body).toContain('late since 2030-01-01 11:00 UTC');
  expect(body).toContain('The rest is left out');
});

test("a site's words stay text", () => {
  const status = breached(1, 1, 'it says @octocat fixes #1\n\n<img src=x> ![a](b)');
  for (const text of [statusSummary(status), issueWording(status)!.body])
    expect(text).not.toMatch(/@octocat|#1|(?<!\\)<img|!\[a/);
});
