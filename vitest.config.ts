import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: {
    // Source run by a test finds the worker script and the WASM runtime in the bundle built for that run.
    alias: [
      {
        find: /^.*\/base\/bundle\.ts$/,
        replacement: join(import.meta.dirname, 'test/support/bundle.ts'),
      },
    ],
  },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
