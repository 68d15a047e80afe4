import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import { writeTypes } from './types.ts';

const ROOT = join(import.meta.dirname, '..');
const WASM_RUNTIME = ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'];

/** `@actions/core` imports a whole HTTP stack for a function that we never call. This lets it be left out. */
const leanActionsCore: Plugin = {
  name: 'lean-actions-core',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/(oidc-utils|platform)\.js$/ }, ({ path, resolveDir }) =>
      /@actions.core/.test(resolveDir) ? { path: join(resolveDir, path), sideEffects: false } : undefined,
    );
  },
};

/** Writes the CLI, the Action and the library into one flat folder, sharing chunks that load on demand. */
export async function bundle(outdir: string): Promise<void> {
  rmSync(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: {
      cli: 'src/cli/main.ts',
      action: 'src/action/main.ts',
      index: 'src/index.ts',
      worker: 'src/crawl/worker.ts',
    },
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    // The newest that GitHub offers to an Action, which shares its chunks with the CLI.
    target: 'node24',
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    legalComments: 'none',
    metafile: true,
    logLevel: 'error',
    plugins: [leanActionsCore],
    // Native modules cannot be bundled. The Action's path needs neither.
    external: ['libsql', 'onnxruntime-node'],
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  });
  for (const name of WASM_RUNTIME)
    copyFileSync(join(ROOT, 'node_modules/onnxruntime-web/dist', name), join(outdir, name));
  // The folder is copied into repositories that have no package.json, or one that says CommonJS.
  writeFileSync(join(outdir, 'package.json'), '{ "type": "module" }\n');
  writeFileSync(join(outdir, 'licenses.txt'), licenses(metafile));
  chmodSync(join(outdir, 'cli.js'), 0o755);
}

function licenses(metafile: Metafile): string {
  const folders = Object.keys(metafile.inputs).flatMap(
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  return [...new Set(folders)]
    .sort()
    .filter((folder) => existsSync(join(ROOT, folder, 'package.json')))
    .map((folder) => {
      const read = (file: string): string => readFileSync(join(ROOT, folder, file), 'utf8');
      const { name, version, license } = JSON.parse(read('package.json'));
      const notices = readdirSync(join(ROOT, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
      return [`${name} ${version} (${license})`, ...notices.sort().map(read)].join('\n\n');
    })
    .join(`\n${'-'.repeat(80)}\n`);
}

if (import.meta.main) {
  await bundle(join(ROOT, 'dist'));
  writeTypes(join(ROOT, 'dist'));
}
