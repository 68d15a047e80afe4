import type { Hold } from '../gate/hold.ts';
import type { Decision } from './decide.ts';
import type { Visit } from './outcome.ts';
import type { Site } from './site.ts';

export interface StartVerdict {
  problem?: string;
  /** The problem counts only if the source has no pages: a folder need not have one of its own. */
  isTolerable?: boolean;
  /** A reason to hold every removal of this crawl. */
  alarm?: Hold;
}

/** A dead link is passed over, but a configured address that gives no page is for the user to mend. */
export function judgeStart({ url, outcome }: Visit, decision: Decision, site: Site): StartVerdict {
  const { name, urls } = site.source;
  const alarm: Hold | undefined =
    decision.kind === 'remove' && urls.length === 1
      ? { kind: 'mass-removal', reason: 'the start page is gone' }
      : undefined;
  if (outcome.kind === 'redirect') {
    if (site.mayFetch(outcome.to)) return {};
    const remedy = site.scope.includes(outcome.to)
      ? 'Its robots.txt disallows that page'
      : `If the site has moved, set sources.${name}.url to ${outcome.to}; if that is a login, set "headers"`;
    return { problem: `${url} redirects to ${outcome.to}, which this source may not fetch. ${remedy}.`, alarm };
  }
  if (decision.kind !== 'skip') return { alarm };
  return {
    problem: `${url} gives no page: ${decision.reason}. Check sources.${name}.url.`,
    isTolerable: decision.isPassage || (outcome.kind === 'gone' && url.endsWith('/')),
  };
}
