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

export function sum<T>(items: Iterable<T>, amountOf: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += amountOf(item);
  return total;
}

export async function collect<T>(parts: AsyncIterable<T[]>): Promise<T[]> {
  return (await Array.fromAsync(parts)).flat();
}
