import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { createHash } from 'node:crypto';
import { FreshcorpusError } from '../base/errors.ts';
import type { Repository } from './repository.ts';
import { fastImport, inline } from './write.ts';

interface Request {
  id: string;
  resolve(content: Buffer): void;
  reject(error: Error): void;
}

/** File contents by id, read through one long-lived `git cat-file` and written in batches. */
export class Blobs {
  private readonly repository: Repository;
  private readonly unwritten = new Map<string, Buffer>();
  /** In a partial clone: what has been fetched or written. */
  private readonly present = new Set<string>();
  private reader?: ChildProcessWithoutNullStreams;
  private requests: Request[] = [];
  private unasked: string[] = [];
  private asking: Promise<void> = Promise.resolve();
  private received: Buffer[] = [];
  private receivedBytes = 0;
  private awaitedBytes = 0;

  constructor(repository: Repository) {
    this.repository = repository;
  }

  /** Takes a file's text and gives its id. Nothing may refer to that id in git before the next `flush`. */
  add(text: string): string {
    const content = Buffer.from(text);
    const id = createHash(this.repository.hashAlgorithm)
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest('hex');
    this.unwritten.set(id, content);
    if (this.repository.remote?.isPartial) this.present.add(id);
    return id;
  }

  async flush(): Promise<void> {
    const blobs = [...this.unwritten];
    if (blobs.length === 0) return;
    await fastImport(
      this.repository,
      blobs.flatMap(([, content]) => ['blob\n', ...inline(content)]),
    );
    for (const [id] of blobs) this.unwritten.delete(id);
  }

  read(id: string): Promise<Buffer> {
    const unwritten = this.unwritten.get(id);
    if (unwritten) return Promise.resolve(unwritten);
    if (this.unasked.push(id) === 1) this.asking = this.asking.then(() => this.ask());
    return new Promise((resolve, reject) => this.requests.push({ id, resolve, reject }));
  }

  /** A text that changes whenever one of these refs does. It starts no process, so a server may ask at every request. */
  async stamp(refs: string[]): Promise<string> {
    // What a ref names is never left out of a partial clone.
    for (const ref of refs) this.present.add(ref);
    return (await Promise.all(refs.map((ref) => this.read(ref).then(String, () => '')))).join('\0');
  }

  /** Says that these will be read, so that a partial clone can fetch them together. */
  expect(ids: string[]): void {
    this.asking = this.asking.then(() => this.fetch(ids));
  }

  close(): void {
    this.reader?.stdin.end();
  }

  private async ask(): Promise<void> {
    const ids = this.unasked.splice(0);
    await this.fetch(ids);
    this.reader ??= this.startReader();
    this.reader.stdin.write(`${ids.join('\n')}\n`);
  }

  /** Left to itself, git fetches what a partial clone lacks one file at a time. If this fails, it still will. */
  private async fetch(ids: string[]): Promise<void> {
    const { remote } = this.repository;
    const absent = remote?.isPartial ? ids.filter((id) => !this.present.has(id)) : [];
    if (!remote || absent.length === 0) return;
    for (const id of absent) this.present.add(id);
    const options = ['--no-tags', '--no-write-fetch-head', '--filter=blob:none', '--negotiation-tip=refs/none/*'];
    await this.repository.run(['fetch', remote.name, ...options, '--stdin'], `${absent.join('\n')}\n`).catch(() => {});
  }

  private startReader(): ChildProcessWithoutNullStreams {
    const reader = this.repository.start(['cat-file', '--batch']);
    const fail = (): void => {
      this.reader = undefined;
      this.unasked = [];
      this.keep(Buffer.alloc(0), 0);
      for (const request of this.requests.splice(0)) request.reject(unreadable(request.id));
    };
    reader.stdout.on('data', (data: Buffer) => this.receive(data));
    reader.stderr.resume();
    return reader.on('error', fail).on('close', fail);
  }

  /** Each answer is `ID TYPE SIZE`, the content and a line end; or `ID missing`. */
  private receive(data: Buffer): void {
    this.received.push(data);
    this.receivedBytes += data.length;
    if (this.receivedBytes < this.awaitedBytes) return;
    let rest = Buffer.concat(this.received);
    for (;;) {
      const start = rest.indexOf('\n') + 1;
      const size = Number(rest.toString('latin1', 0, start).split(' ')[2]);
      const end = Number.isNaN(size) ? start : start + size + 1;
      if (start === 0 || rest.length < end) {
        this.keep(rest, end);
        return;
      }
      const request = this.requests.shift();
      if (Number.isNaN(size)) request?.reject(unreadable(request.id));
      else request?.resolve(rest.subarray(start, end - 1));
      rest = rest.subarray(end);
    }
  }

  private keep(rest: Buffer, awaitedBytes: number): void {
    this.received = [rest];
    this.receivedBytes = rest.length;
    this.awaitedBytes = awaitedBytes;
  }
}

function unreadable(id: string): FreshcorpusError {
  return new FreshcorpusError(
    'git',
    `git cannot read the object ${id}. Check the repository with "git fsck", or clone it again.`,
  );
}
