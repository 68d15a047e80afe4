export function batches<T>(items: readonly T[], size: number): T[][] {
  const result: T[][] = [];
  for (let start = 0; start < items.length; start += size) result.push(items.slice(start, start + size));
  return result;
}

/** Runs of items that weigh no more than `limit` together. An item that is heavier stands alone. */
export function batchesByWeight<T>(items: Iterable<T>, limit: number, weightOf: (item: T) => number): T[][] {
  const result: T[][] = [];
  let weight = 0;
  for (const item of items) {
    const last = result.at(-1);
    weight += weightOf(item);
    if (last && weight <= limit) last.push(item);
    else {
      result.push([item]);
      weight = weightOf(item);
    }
  }
  return result;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function sum<T>(items: Iterable<T>, amountOf: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += amountOf(item);
  return total;
}

export async function collect<T>(parts: AsyncIterable<T[]>): Promise<T[]> {
  const all: T[][] = [];
  for await (const part of parts) all.push(part);
  return all.flat();
}
