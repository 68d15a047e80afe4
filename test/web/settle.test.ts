import { expect, it } from 'vitest';
import { isSettled, type Moment } from '../../src/web/render/settle.ts';

const AT_REST = { loaded: true, signature: 0, length: 500, busy: false, timers: 0, own: 0, foreign: 0 };
const NEVER = undefined;

it.each<[string, Partial<Moment>, number | undefined]>([
  ['at rest', {}, 1],
  ['short', { length: 5 }, 1],
  ['blank', { length: 0 }, 4],
  ['animated', { still: 0 }, 4],
  ["waiting for another site's widget", { foreign: 1 }, 4],
  ['holding a long poll', { own: 1 }, 10],
  ['polling ever new addresses', { idle: 0 }, 24],
  ['showing a spinner as an example', { busy: true }, 10],
  ['showing a spinner while its data is on the way', { busy: true, own: 1 }, NEVER],
  ['nearly empty and waiting for data', { length: 5, foreign: 1 }, NEVER],
  ['still being parsed', { loaded: false }, NEVER],
])('knows when to read a page that is %s', (_name, state, expected) => {
  const settled = (seconds: number) =>
    isSettled({ ...AT_REST, idle: seconds * 1000, still: 1000, age: seconds * 1000, ...state }, 30_000);
  expect(Array.from({ length: 30 }, (_, index) => index + 1).find(settled)).toBe(expected);
});
