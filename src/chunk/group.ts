import { MAX_TOKENS, type Unit } from './units.ts';

/** Neighbours join up to these weights: running text, list items, defined terms and table rows. */
const WEIGHTS = { text: 127, items: 112, terms: 64, rows: 80 };
/** A unit weighs its tokens, up to this many. So editing a long paragraph seldom moves a boundary. */
const HEAVIEST = 64;
/** In tokens. A smaller remnant says too little to be found, so it joins a neighbour whatever that weighs. */
const SCRAP = 50;
/** Room for a heading or a term in front of a block that fills a chunk by itself. */
const LABEL_TOKENS = 32;
/** Strengths above any that nesting gives. */
const LABEL = 2000;
const WITHIN_BLOCK = 1000;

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

/** Labels hold hardest, then the parts of one block, a lead-in, and blocks by how deeply they are nested. */
function bond(before: Unit, after: Unit): [strength: number, limit: number] {
  const { kind, depth, opensItem } = after.block;
  if (after.cut) return [WITHIN_BLOCK + after.cut, WEIGHTS.text];
  if (['heading', 'term', 'aside'].includes(before.block.kind)) return [LABEL, Infinity];
  // Only a tiny section has a heading next to it.
  if (kind === 'heading') return [0, Infinity];
  if (kind === 'term') return [0, WEIGHTS.terms];
  if (before.block.kind === 'prose' && /[:：]$/.test(before.plain)) return [WITHIN_BLOCK - 1, Infinity];
  if (kind === 'row') return [4 * depth + 3, WEIGHTS.rows];
  if (opensItem) return [4 * depth - 1, WEIGHTS.items];
  return [4 * depth + (kind === 'code' ? 2 : 1), WEIGHTS.text];
}

function weightOf({ block, size, cut }: Unit): number {
  return block.kind === 'heading' && !cut ? 0 : Math.min(size, HEAVIEST);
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
  const weight = runningTotals(units.map(weightOf));
  // Each group so far is known by its two ends: `endOf[start]` and `startOf[end]`, the end being exclusive.
  const endOf = Int32Array.from(units, (_, start) => start + 1);
  const startOf = Int32Array.from({ length: units.length + 1 }, (_, end) => end - 1);
  /** Closes in turn each seam whose two sides may join and fit a chunk, and gives those that stay open. */
  const close = (open: Seam[], mayJoin: (seam: Seam, start: number, end: number) => boolean): Seam[] =>
    open.filter((seam) => {
      const [start, end] = [startOf[seam.at] as number, endOf[seam.at] as number];
      const room = MAX_TOKENS + (seam.strength >= LABEL ? LABEL_TOKENS : 0);
      if (size(start, end) > room || !mayJoin(seam, start, end)) return true;
      endOf[start] = end;
      startOf[end] = start;
      return false;
    });
  seams.sort((a, b) => b.strength - a.strength);
  const open = close(seams, ({ limit }, start, end) => weight(start, end) <= limit);
  close(open, ({ at }, start, end) => Math.min(size(start, at), size(at, end)) < SCRAP);
  const groups: Unit[][] = [];
  for (let start = 0; start < units.length; start = endOf[start] as number)
    groups.push(units.slice(start, endOf[start]));
  return groups;
}
