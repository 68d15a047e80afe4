import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type Sqlite from 'libsql';
import { FreshcorpusError, messageOf } from '../../base/errors.ts';
import { checkFormat, notOurs } from '../errors.ts';
import { APPLICATION_ID, FORMAT, PAGE_SIZE, SCHEMA } from './schema.ts';

export type Parameter = string | number | Buffer;

const IN_MEMORY = ':memory:';
const LOCK_WAIT_MS = 60_000;
const DAMAGED = /malformed|not a database|corrupt/i;

/** The SQLite file. It comes into being with the first write, and reads as empty until then. */
export class Database {
  private connection?: Sqlite.Database;
  private hasTables = false;
  private inode?: bigint;
  private readonly statements = new Map<string, Sqlite.Statement<[Parameter[]]>>();
  private readonly file: string;
  private readonly driver: typeof Sqlite;
  private readonly folder: string;

  private constructor(driver: typeof Sqlite, folder: string) {
    this.driver = driver;
    this.folder = folder;
    this.file = folder === IN_MEMORY ? IN_MEMORY : join(folder, 'index.db');
  }

  static async open(folder: string): Promise<Database> {
    const database = new Database(await loadDriver(), folder);
    database.exists();
    return database;
  }

  read<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.explained(() => (this.exists() ? (this.statement(sql).all(parameters) as Row[]) : []));
  }

  /** Only within `write`. Gives the row id of an insert. */
  run(sql: string, ...parameters: Parameter[]): number {
    return Number(this.statement(sql).run(parameters).lastInsertRowid);
  }

  /** One transaction, which waits its turn behind other processes. */
  write(work: () => void): void {
    this.explained(() => {
      if (!this.exists()) this.create();
      this.transaction(work);
    });
  }

  exists(): boolean {
    return this.explained(() => {
      const inode = this.inodeNow();
      // A server outlives a file that is deleted and built again.
      if (inode !== this.inode && !this.connection?.inTransaction) this.close();
      if (!this.hasTables && inode !== undefined) this.hasTables = this.inspect();
      return this.hasTables;
    });
  }

  close(): void {
    this.statements.clear();
    this.connection?.close();
    this.connection = undefined;
    this.hasTables = false;
  }

  private create(): void {
    if (this.folder !== IN_MEMORY) {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(join(this.folder, '.gitignore'), '*\n');
    }
    this.connect().exec(`PRAGMA page_size = ${PAGE_SIZE}`);
    this.transaction(() => {
      // Another process may have come first.
      if (!this.inspect()) this.connect().exec(SCHEMA);
    });
  }

  /** Whether the tables are there. A run that was killed while creating them leaves an empty file. */
  private inspect(): boolean {
    const [header] = this.statement(
      `SELECT application_id AS owner, user_version AS format, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    ).all([]) as { owner: number; format: number; tables: number }[];
    if (!header?.tables) return false;
    if (header.owner !== APPLICATION_ID) throw notOurs(this.file, 'Move it away.');
    checkFormat(this.file, header.format, FORMAT);
    return true;
  }

  private transaction(work: () => void): void {
    const connection = this.connect();
    connection.exec('BEGIN IMMEDIATE');
    try {
      work();
      connection.exec('COMMIT');
    } finally {
      // After a full disk SQLite has rolled back by itself, and a second attempt would hide the cause.
      if (connection.inTransaction) connection.exec('ROLLBACK');
    }
  }

  private connect(): Sqlite.Database {
    if (!this.connection) {
      this.connection = new this.driver(this.file);
      this.connection.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA cache_size = -65536`);
      this.inode = this.inodeNow();
    }
    return this.connection;
  }

  private inodeNow(): bigint | undefined {
    return this.file === IN_MEMORY ? 0n : statSync(this.file, { bigint: true, throwIfNoEntry: false })?.ino;
  }

  private statement(sql: string): Sqlite.Statement<[Parameter[]]> {
    const statement = this.statements.get(sql) ?? this.connect().prepare<[Parameter[]]>(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private explained<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      // A statement that failed keeps its error, and perhaps a lock.
      this.statements.clear();
      if (cause instanceof FreshcorpusError) throw cause;
      const message = DAMAGED.test(messageOf(cause))
        ? `The local store is damaged. Delete ${this.file} and run "freshcorpus index" to build it again from git.`
        : `Cannot use the local store ${this.file}: ${messageOf(cause)}.`;
      throw new FreshcorpusError('store', message, { cause });
    }
  }
}

async function loadDriver(): Promise<typeof Sqlite> {
  try {
    return (await import('libsql')).default;
  } catch (cause) {
    const message =
      'The local store needs the native package libsql, which did not load. ' +
      'Install freshcorpus with npm, optional dependencies included, or set store.provider to weaviate or pinecone.';
    throw new FreshcorpusError('config', message, { cause });
  }
}
