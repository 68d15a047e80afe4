import { fileURLToPath } from 'node:url';

/** The path of a file that ships in `dist/`, which is flat, so it lies beside this module's own chunk. */
export function bundleFile(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}
