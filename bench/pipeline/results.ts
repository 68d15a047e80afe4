import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Timing } from './process.ts';
import { SIDES } from './sides.ts';

const FORMAT = 1;

/** What one workload cost one side. */
export interface Figures extends Partial<Timing> {
  workload: string;
  side?: string;
  /** Within `seconds`. */
  importSeconds?: number;
  /** Besides `seconds`. */
  checkoutSeconds?: number;
  /** The 95th percentile, where `seconds` is a median. */
  slowSeconds?: number;
  requests?: number;
  tokens?: number;
  /** What is kept after the workload. */
  pages?: number;
  chunks?: number;
}

/** The least that is measured at once. A run resumes with the units that it lacks. */
export interface Unit {
  suite: string;
  site?: string;
  latency?: number;
  side?: string;
  size?: number;
}

export interface Row extends Figures, Unit {
  run: string;
  /** The bundle, Node and the machine, which stay the same throughout a run. */
  setting: string;
}

export const labelOf = ({ side, size }: Row) => SIDES[side!]?.label ?? side ?? `${size!.toLocaleString('en')} pages`;

export function readRows(file: string): Row[] {
  if (!existsSync(file)) return [];
  const { format, rows } = JSON.parse(readFileSync(file, 'utf8'));
  if (format !== FORMAT) throw new Error(`${file} is in another format. Delete it, or name another with --results.`);
  return rows;
}

export function addRows(file: string, rows: Row[]) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ format: FORMAT, rows: [...readRows(file), ...rows] }, undefined, 1));
}
