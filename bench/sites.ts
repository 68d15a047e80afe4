import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Real sites and peers are other people's work, so they are fetched when needed and kept outside the checkout. */
export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'freshcorpus-bench');

const run = (cwd: string, command: string, ...args: string[]): string =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

/** A folder of the cache, filled on first use. */
export function cached(name: string, fill: (folder: string) => void): string {
  const folder = join(CACHE, name.replace(/[^\w.-]/g, '_'));
  if (!existsSync(folder)) {
    mkdirSync(CACHE, { recursive: true });
    const partial = mkdtempSync(`${folder}.partial-`);
    fill(partial);
    renameSync(partial, folder);
  }
  return folder;
}

/** The unpacked files of a Debian package (`name` or `name=version`). */
export function debianPackage(name: string): string {
  return cached(name, (folder) => {
    run(folder, 'apt-get', 'download', name);
    run(folder, 'dpkg-deb', '-x', readdirSync(folder)[0]!, '.');
  });
}

/** The oldest and the newest release of the PostgreSQL 15 manual that Debian offers. */
export function postgresPair(): [older: string, newer: string] {
  const offers = run('.', 'apt-cache', 'madison', 'postgresql-doc-15').trim().split('\n');
  const versions = [...new Set(offers.map((line) => line.split('|')[1]?.trim()))];
  if (versions.length < 2)
    throw new Error('apt offers fewer than two releases of postgresql-doc-15: run apt-get update');
  const manual = (version?: string) =>
    join(debianPackage(`postgresql-doc-15=${version}`), 'usr/share/doc/postgresql-doc-15/html');
  return [manual(versions.at(-1)), manual(versions[0])];
}

export function pythonManual(): string {
  return join(debianPackage('python3.11-doc'), 'usr/share/doc/python3.11/html');
}

export function djangoManual(revision = 'deb12u8'): string {
  return join(debianPackage(`python-django-doc=3:3.2.25-0+${revision}`), 'usr/share/doc/python-django-doc/html');
}

export function npmManual(version: string): string {
  const folder = cached(`npm-${version}`, (into) => {
    run(into, 'npm', 'pack', `npm@${version}`);
    run(into, 'tar', 'xzf', `npm-${version}.tgz`, 'package/docs');
  });
  return join(folder, 'package/docs/output');
}
