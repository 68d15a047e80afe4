import { join } from 'node:path';

/** The path of a file that ships in `dist/`, which is flat, so it lies beside this module's own chunk. */
export function bundleFile(name: string): string {
  return join(import.meta.dirname, name);
}
