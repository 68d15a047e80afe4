import { join } from 'node:path';

/** A file of the bundle that the test run builds from the current source. */
export const bundleFile = (name: string): string => join(import.meta.dirname, `../../.build/dist/${name}`);
