import { availableParallelism } from 'node:os';
import type { Pool } from 'workerpool';
import { bundleFile } from '../base/bundle.ts';
import { FreshcorpusError, messageOf } from '../base/errors.ts';
import { formatDuration } from '../base/time.ts';
import type { Source } from '../config/types.ts';
import type { Extraction, Resource } from '../extract/extraction.ts';

export const THREADS = Math.min(availableParallelism(), 4);
const HEAP_MB = 400;
/** Node's default room for new objects costs each thread tens of megabytes more, and converts no faster. */
const HEAP = { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: 16 };

/**
 * Extracts pages on other threads, which start when first needed. Beside using every core, that lets a page that
 * takes too long or too much memory be stopped, and fail alone.
 */
export class Converter {
  private pool?: Promise<Pool>;

  async extract(resource: Resource, { content, timeout }: Source, explain = false): Promise<Extraction> {
    this.pool ??= import('workerpool').then(({ default: workerpool }) =>
      workerpool.pool(bundleFile('worker.js'), {
        maxWorkers: THREADS,
        workerType: 'thread',
        workerThreadOpts: { resourceLimits: HEAP, execArgv: [] },
      }),
    );
    try {
      return await (await this.pool).exec('extract', [resource, content, explain]).timeout(timeout);
    } catch (cause) {
      throw new FreshcorpusError('site', reasonOf(cause, timeout), { cause });
    }
  }

  async close(): Promise<void> {
    await (await this.pool)?.terminate(true);
  }
}

function reasonOf(error: unknown, timeout: number): string {
  const { name, code } = error as NodeJS.ErrnoException;
  if (name === 'TimeoutError')
    return `converting it took longer than the source's timeout of ${formatDuration(timeout)}`;
  if (code === 'ERR_WORKER_OUT_OF_MEMORY') return `converting it needs more than the limit of ${HEAP_MB} MB of memory`;
  return name === 'FreshcorpusError' ? messageOf(error) : `it could not be converted (${messageOf(error)})`;
}
