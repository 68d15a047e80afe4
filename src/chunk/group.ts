import { MAX_TOKENS, type Unit } from './units.ts';

const TARGET = 144;
const ENTRIES = 96;
const ITEMS = 144;
const HEAVIEST = 1000;

/** The place between two units. */
interface Seam {
  /** The index of the unit after it. */
  at: number;
  /** Stronger seams close first. */
  strength: number;
  /** The most that the two sides may weigh together. */
  limit: number;
}

/** In [0, 1), from a unit's first few characters alone, so that edits further in leave it as it is. */
function luck({ plain }: Unit): number {
  let hash = 2166136261;
  for (const character of plain.slice(0, 12)) hash = Math.imul(hash ^ character.charCodeAt(0), 16777619);
  return (hash >>> 0) / 2 ** 32;
}

function bond(before: Unit, after: Unit): [strength: number, limit: number] {
  const { kind, depth, opensItem } = after.block;
  if (before.block.kind === 'heading' || before.block.kind === 'term') return [2000, Infinity];
  if (after.cut) return [1000 + after.cut, TARGET];
  if (kind === 'term' || kind === 'heading') return [0, kind === 'term' ? ENTRIES : Infinity];
  if (before.block.kind === 'prose' && /[:：]\s*$/.test(before.plain)) return [999, Infinity];
  if (kind === 'row') return [4 * depth + 3, ITEMS];
  if (opensItem) return [4 * depth - 1, ITEMS];
  return [4 * depth + (kind === 'code' ? 2 : 1), TARGET];
}

function runningTotals(amounts: number[]): (from: number, to: number) => number {
  const totals = new Float64Array(amounts.length + 1);
  for (const [index, amount] of amounts.entries()) totals[index + 1] = (totals[index] ?? 0) + amount;
  return (from, to) => (totals[to] ?? 0) - (totals[from] ?? 0);
}

/**
 * Gathers a section's units into chunks. Filling chunks from the top would let one new sentence move every later
 * boundary. Here neighbours join in an order that their own structure and text decide, so an edit's effect stays local.
 */
export function group(units: Unit[]): Unit[][] {
  const seams = units.slice(1).map((unit, index): Seam => {
    const [strength, limit] = bond(units[index] as Unit, unit);
    return { at: index + 1, strength: strength + luck(unit), limit };
  });
  const size = runningTotals(units.map((unit) => unit.size));
  const weight = runningTotals(units.map((unit) => Math.min(unit.size, HEAVIEST)));
  // Each group so far is known by its two ends: `endOf[start]` and `startOf[end]`, the end being exclusive.
  const endOf = Int32Array.from(units, (_, start) => start + 1);
  const startOf = Int32Array.from({ length: units.length + 1 }, (_, end) => end - 1);
  for (const { at, limit, strength } of seams.sort((a, b) => b.strength - a.strength)) {
    const [start, end] = [startOf[at] as number, endOf[at] as number];
    if (weight(start, end) > limit || size(start, end) > MAX_TOKENS + (strength >= 2000 ? 32 : 0)) continue;
    endOf[start] = end;
    startOf[end] = start;
  }
  const groups: Unit[][] = [];
  for (let start = 0; start < units.length; start = endOf[start] as number)
    groups.push(units.slice(start, endOf[start]));
  return groups;
}
