import * as z from 'zod/mini';
import { UNITS } from '../base/time.ts';

// The YAML is read with every scalar as text, so that `version: 1.10` stays what was typed. These give it meaning.

function parsed<T>(expected: string, parse: (text: string) => T | undefined): z.ZodMiniType<T> {
  return z.pipe(
    z.string(`must be ${expected}`),
    z.transform((text, context) => {
      const value = parse(text.trim());
      if (value === undefined) context.issues.push({ code: 'custom', input: text, message: `must be ${expected}` });
      return value as T;
    }),
  );
}

/** A word processor's quotes are not YAML's, and would silently become part of the value. */
const CURLY_QUOTED = /^[“”„‘’].*[“”‘’]$/;

export const text = parsed('text, in straight quotes if any', (value) =>
  value && !CURLY_QUOTED.test(value) ? value : undefined,
);

export const flag = parsed('true or false', (value) => {
  if (/^(true|yes|on)$/i.test(value)) return true;
  return /^(false|no|off)$/i.test(value) ? false : undefined;
});

export function integer(least: number, most: number = Number.MAX_SAFE_INTEGER): z.ZodMiniType<number> {
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  return parsed(`a whole number ${range}`, (value) => {
    const number = /^\d+(_\d{3})*$/.test(value) ? Number(value.replaceAll('_', '')) : Number.NaN;
    return number >= least && number <= most ? number : undefined;
  });
}

export const decimal = parsed('a number such as 0.02', (value) =>
  /^\d*\.?\d+$/.test(value) ? Number(value) : undefined,
);

export const duration = parsed('a duration such as 90s, 30m, 24h or 7d', (value) => {
  // A capital M could mean months, so it is refused.
  const [, amount, unit] = /^(\d+(?:\.\d{1,2})?)\s?([smhdSHD])$/.exec(value) ?? [];
  return (unit && Number(amount) * UNITS[unit.toLowerCase() as keyof typeof UNITS]) || undefined;
});

export function choice<const T extends string>(...options: T[]): z.ZodMiniType<T> {
  return parsed(`one of ${options.join(', ')}`, (value) => options.find((option) => option === value.toLowerCase()));
}

export function matching(pattern: RegExp, expected: string): z.ZodMiniType<string> {
  return parsed(expected, (value) => (pattern.test(value) ? value : undefined));
}

export const webUrl = parsed('a full http:// or https:// address, with no spaces or password', (value) => {
  const url = /^https?:\/\/\S+$/i.test(value) ? URL.parse(value) : null;
  return url && !url.username && !url.password ? url.href : undefined;
});

export const glob = matching(/^[/*]/, 'a glob over the URL path that starts with / or *, such as "/docs/api/**"');

export const pattern = parsed('a regular expression', (value) => {
  try {
    return new RegExp(value).test('') || CURLY_QUOTED.test(value) ? undefined : value;
  } catch {
    return undefined;
  }
});

/** A list, or its only item. */
export function list<T>(item: z.ZodMiniType<T>): z.ZodMiniPrefault<z.ZodMiniType<T[]>> {
  const asList = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat());
  return z.prefault(z.pipe(z.transform(asList), z.array(item)), []);
}
