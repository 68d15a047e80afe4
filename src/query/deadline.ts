/** A time by which to stop waiting. It does not stop the work: whoever started that must. */
export class Deadline {
  readonly length: number;
  private readonly end: number;

  constructor(milliseconds: number) {
    this.length = milliseconds;
    this.end = performance.now() + milliseconds;
  }

  get hasPassed(): boolean {
    return performance.now() >= this.end;
  }

  /** The work's result, or nothing if that comes too late. */
  async wait<T>(work: Promise<T>): Promise<T | undefined> {
    let timer: NodeJS.Timeout | undefined;
    const lapse = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), this.end - performance.now());
    });
    return Promise.race([work, lapse]).finally(() => clearTimeout(timer));
  }
}
