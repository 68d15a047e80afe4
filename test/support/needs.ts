import { describe } from 'vitest';

/**
 * A `describe` for a suite that needs something outside npm. Without it the suite is skipped by name, and where
 * `FRESHCORPUS_TEST_ALL` is set, as in CI, it fails instead.
 */
export function describeWith(present: unknown, what: string) {
  return (name: string, suite: () => void) => {
    if (present) return describe(name, suite);
    if (process.env.FRESHCORPUS_TEST_ALL) throw new Error(`"${name}" needs ${what}`);
    process.stderr.write(`Skipped "${name}": it needs ${what}.\n`);
    return describe.skip(name, suite);
  };
}
