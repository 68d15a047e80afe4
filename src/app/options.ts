import type { Progress } from '../base/progress.ts';
import type { Environment } from '../config/types.ts';

export interface WorkspaceOptions {
  /** A folder of the corpus repository. Default: the current one. */
  cwd?: string;
  /** Where keys are looked up. Default: `process.env`. */
  env?: Environment;
  /** Push commits and crawl state, and open pull requests. */
  push?: boolean;
  progress?: Progress;
}

export interface RefreshOptions {
  /** Only this source. */
  source?: string;
  /** Only these pages, and new pages that they link to. */
  urls?: string[];
  /** Only pages whose contract would lapse before the next scheduled run, or that a sitemap or feed flags. */
  due?: boolean;
  /** Fetch and convert every page, whatever its validators say. */
  full?: boolean;
  /** Take what the gate would hold. */
  accept?: boolean;
  /** Empty the store and embed everything anew. */
  rebuild?: boolean;
  /** Say what would be done, and do none of it. */
  dryRun?: boolean;
}
