import type { Git } from './repository.ts';
import type { FileChange } from './trees.ts';

/** Our commits carry one identity everywhere, so they need none configured and can be told from a person's. */
export const BOT_EMAIL = 'freshcorpus@noreply.invalid';
const SCRATCH_REF = 'refs/freshcorpus/scratch';

type Stream = (string | Uint8Array)[];

export function inline(content: Uint8Array): Stream {
  return [`data ${content.length}\n`, content, '\n'];
}

/** Without `--done`, a stream that was cut short would be imported as if it were whole. */
export function fastImport(git: Git, stream: Stream): Promise<string> {
  return git.run(['fast-import', '--quiet', '--done', '--depth=0'], [...stream, 'done\n']);
}

export interface NewCommit {
  message: string;
  /** The first gives the files that `changes` apply to. */
  parents: string[];
  changes: Pick<FileChange, 'path' | 'after'>[];
}

function quote(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

/** Writes a commit and gives its id. No ref, index or work tree is touched. */
export function writeCommit(git: Git, { message, parents, changes }: NewCommit): Promise<string> {
  return fastImport(git, [
    `commit ${SCRATCH_REF}\nmark :1\ncommitter freshcorpus <${BOT_EMAIL}> ${Math.floor(Date.now() / 1000)} +0000\n`,
    ...inline(Buffer.from(message)),
    ...parents.map((parent, index) => `${index === 0 ? 'from' : 'merge'} ${parent}\n`),
    changes.map(({ path, after }) => (after ? `M 100644 ${after} ${quote(path)}\n` : `D ${quote(path)}\n`)).join(''),
    // A branch that was reset to nothing is never written.
    `\nget-mark :1\nreset ${SCRATCH_REF}\n\n`,
  ]);
}
