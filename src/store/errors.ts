import { FreshcorpusError, messageOf } from '../base/errors.ts';

export function notOurs(label: string, remedy: string): FreshcorpusError {
  return new FreshcorpusError('config', `${label} was not made by freshcorpus, which will not touch it. ${remedy}`);
}

export function checkFormat(label: string, found: number, known: number): void {
  if (found <= known) return;
  const message = `${label} is in format ${found}, and this version reads up to ${known}. Upgrade freshcorpus.`;
  throw new FreshcorpusError('config', message);
}

/** What a service or the network said, fit for one of our messages: the innermost cause, on one line, with no key. */
export function reasonOf(failure: unknown, key?: string): string {
  if (failure instanceof Error && failure.cause) return reasonOf(failure.cause, key);
  const text = key ? messageOf(failure).replaceAll(key, '***') : messageOf(failure);
  return text
    .slice(0, 300)
    .replace(/\s+/g, ' ')
    .replace(/[. ]+$/, '');
}
