import { openStore } from '../../src/store/open.ts';
import { sample, times } from './samples.ts';

// A process that writes batches of 100 chunks to a local store, and prints a line after each.
const [folder, source, batches] = process.argv.slice(2) as [string, string, string];
const store = await openStore({ provider: 'local', collection: 'Corpus' }, { env: {}, folder });
for (let batch = 0; batch < Number(batches); batch++) {
  await store.put(times(100, (n) => sample(`${source} ${batch} ${n}`, { source })));
  console.log(batch);
}
await store.close();
