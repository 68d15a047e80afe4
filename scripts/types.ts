import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const ROOT = join(import.meta.dirname, '..');

interface Module {
  /** Each top-level statement with its comment, by the name that it declares. */
  declarations: Map<string, string>;
  /** Where each name that it imports or passes on comes from. */
  origins: Map<string, string>;
  exported: string[];
}

/** The compiler starts each top-level statement of a declaration file in the first column. */
function readModule(file: string): Module {
  const module: Module = { declarations: new Map(), origins: new Map(), exported: [] };
  const statements = readFileSync(file, 'utf8').matchAll(/^(\/\*\*[\s\S]*?\*\/\n)?(\w.*\n(?:[ }\])>].*\n)*)/gm);
  for (const [, comment = '', code = ''] of statements) {
    const [, list, from] = /^(?:import|export) (?:type )?\{(.*)\} from '(.*)'/.exec(code) ?? [];
    const declared = /^(?:export )?(?:declare )?(?:interface|type|function|class|const) (\w+)/.exec(code)?.[1];
    const names = declared ? [declared] : (list?.match(/\w+(?=\s*(,|$))/g) ?? []);
    if (declared) module.declarations.set(declared, comment + code.replace(/^(export )?/, 'export '));
    else if (from?.startsWith('.'))
      for (const name of names) module.origins.set(name, join(dirname(file), from.replace(/\.ts$/, '.d.ts')));
    if (code.startsWith('export')) module.exported.push(...names);
  }
  return module;
}

/** What the entry exports and all that this refers to, as one file. */
function flatten(entry: string): string {
  const taken = new Map<string, { file: string; text: string }>();
  const take = (file: string, name: string): void => {
    const { declarations, origins } = readModule(file);
    const [text, origin] = [declarations.get(name), origins.get(name)];
    if (origin) take(origin, name);
    if (!text || taken.get(name)?.file === file) return;
    if (taken.has(name)) throw new Error(`The library's types hold two declarations named ${name}. Rename one.`);
    if (text.includes('import(')) throw new Error(`The library's type ${name} is inferred. Write it out.`);
    taken.set(name, { file, text });
    for (const used of new Set(text.replace(/\/\*[\s\S]*?\*\/|'.*?'/g, '').match(/\b[A-Z]\w*/g))) take(file, used);
  };
  const { exported } = readModule(entry);
  for (const name of exported) take(entry, name);
  // A value that only a type refers to is not there to import.
  const texts = [...taken].map(([name, { text }]) =>
    exported.includes(name) ? text : text.replace(/^export (?=declare)/m, ''),
  );
  return [...texts, 'export {};\n'].join('\n');
}

/** Writes the library's types as one file that imports nothing, and checks that it stands alone. */
export function writeTypes(outdir: string): void {
  const tsc = (cwd: string, ...args: string[]): unknown =>
    execFileSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...args], { cwd, stdio: 'inherit' });
  const scratch = mkdtempSync(join(tmpdir(), 'freshcorpus-types-'));
  const file = join(outdir, 'types/index.d.ts');
  try {
    const emit = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly'];
    tsc(ROOT, ...emit, '--rootDir', '.', '--outDir', scratch);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, flatten(join(scratch, 'src/index.d.ts')));
    tsc(scratch, '--noEmit', '--strict', '--lib', 'es2022', file);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
