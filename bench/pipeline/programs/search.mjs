// Usage: search.mjs LIBRARY QUESTION... Prints the seconds of each search but the first, which loads the model.
const [library, ...questions] = process.argv.slice(2);
const corpus = (await import(library)).openCorpus();
const times = [];
for (const question of questions) {
  const start = performance.now();
  const { results } = await corpus.search(question);
  times.push((performance.now() - start) / 1000);
  if (!results.length) throw new Error(`Nothing was found for "${question}".`);
}
await corpus.close();
console.log(JSON.stringify(times.slice(1)));
