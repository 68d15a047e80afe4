import workerpool from 'workerpool';
import type { ContentRules } from '../config/types.ts';
import { extract } from '../extract/extract.ts';
import type { Extraction, Resource } from '../extract/extraction.ts';

workerpool.worker({
  extract: (resource: Resource, rules: ContentRules, explain: boolean): Promise<Extraction> =>
    extract(resource, rules, { explain }),
});
