import { FreshcorpusError } from '../base/errors.ts';

export function notOurs(label: string, remedy: string): FreshcorpusError {
  return new FreshcorpusError('config', `${label} was not made by freshcorpus, which will not touch it. ${remedy}`);
}

export function checkFormat(label: string, found: number, known: number): void {
  if (found <= known) return;
  const message = `${label} is in format ${found}, and this version reads up to ${known}. Upgrade freshcorpus.`;
  throw new FreshcorpusError('config', message);
}
