import { fileURLToPath } from 'node:url';

/** A file of the bundle that the test run builds from the current source. */
export const bundleFile = (name: string): string =>
  fileURLToPath(new URL(`../../.build/dist/${name}`, import.meta.url));
