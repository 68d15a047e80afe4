import { compareQuality } from './quality.ts';
import { compareReleases, listHolds } from './releases.ts';

const PARTS: Record<string, () => Promise<void>> = {
  quality: () => compareQuality(false),
  stripped: () => compareQuality(true),
  releases: compareReleases,
  gate: listHolds,
};

const asked = process.argv.slice(2);
if (asked.some((name) => !(name in PARTS))) throw new Error(`Name any of: ${Object.keys(PARTS).join(', ')}`);
for (const name of asked.length ? asked : Object.keys(PARTS)) await PARTS[name]!();
