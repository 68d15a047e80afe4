import { hash } from 'node:crypto';

/** 128 bits of SHA-256, in hex. */
export function digest(data: string | Uint8Array): string {
  return hash('sha256', data).slice(0, 32);
}

/** A UUID (version 8) that depends on its parts alone. */
export function stableId(...parts: (string | number)[]): string {
  const hex = digest(JSON.stringify(parts));
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20)}`;
}
