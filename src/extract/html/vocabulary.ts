// The words and names by which sites, whatever built them, mark their furniture.
import type { Element } from 'domhandler';

function anyName(names: string): RegExp {
  return new RegExp(`(?:^|[ -])(?:${names.trim().split(/\s+/).join('|')})(?:[ -]|$)`);
}

/** Classes and id in one spelling: `Side_navBar` gives `side-nav-bar`. */
export function namesOf({ attribs }: Element, withId = true): string {
  const names = `${attribs.class ?? ''} ${(withId && attribs.id) || ''}`.slice(0, 400);
  return names
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .replace(/_+/g, '-')
    .toLowerCase()
    .trim();
}

/** Parts that are never content, provided that they hold a link or a control. */
export const WIDGET_NAME = anyName(`breadcrumbs? bread-crumbs? pagination pager prev-?next nav-?(header|footer)
  (cookies?|consent|gdpr)-?(banner|bar|consent|notice|popup|dialog|wall) onetrust cookiebot
  (social|share|sharing)-(buttons?|links?|icons?|bar|share) sharedaddy newsletter-(signup|form|box)
  feedback-(widget|form|buttons?|section) (page|article|docs?)-(feedback|votes?|actions|rating) edit-(this-)?page
  edit-?(link|section|meta) skip-(links?|to|nav) (back|scroll)-to-top (related|recent|popular)-(posts|articles)
  comments-area comment-(form|respond) disqus (version|language|lang|locale|theme)-(switch(er)?|picker|selector|toggle)
  announcement-bar catlinks printfooter`);

/** Parts of a layout. Content is given these names too, so they count only together with other evidence. */
export const LAYOUT_NAME =
  anyName(`\\w*nav nav(bar|igation|path|box|links)\\w* \\w*sidebar\\w* side-bar \\w*menu(bar)? \\w*footer
  header masthead banner top-?bar toolbar search(box)? related promo ads? advert\\w* modal popup logo`);
export const NAVIGATION_NAME = anyName(
  '\\w*nav nav(bar|igation|path|box|links)\\w* \\w*sidebar\\w* side-bar footer toolbar',
);
export const CONTENTS_NAME = anyName('toc table-of-contents on-this-page contents outline');
export const NOTE_NAME = anyName(
  'admonition callout alert warning caution danger deprecat\\w+ notes? tip important footnotes? seealso',
);
export const CONTAINER_NAME = /^((main|page|primary|article|post|docs?)-?)?(content|main|article)$/;
export const PANEL_NAME = anyName(`tabs? tabbed pane panel collaps\\w+ accordion answer faq details content body spoiler
  toggle\\w* expand\\w* pric\\w+ monthly yearly annual\\w* code`);
export const CONTROL_NAME =
  anyName(`copy copy-?(btn|button|code) clipboard header-?link hash-link permalink anchor-?link
  anchor`);

/** The whole text of a button, link or line that operates the page and says nothing. */
export const CONTROL_TEXT = new RegExp(
  `^\\W*(?:${[
    'cop(y|ied)( (code|link|page|url|to clipboard|(page )?as markdown|markdown))?',
    '(skip|jump) to (the )?(main )?(content|navigation|search)',
    '(back|return|scroll|go) to (the )?top( of (the )?page)?',
    '(edit|improve|print|share) (this )?(page|article|post)( on \\w+)?',
    '(edit|view|open) (on github|on gitlab|in chatgpt|in claude|as markdown)',
    '(view|show) (page )?source|suggest (an )?(edits?|changes)',
    '(was|is) this (page |article |content |information )?(helpful|useful)( to you)?\\W*(yes\\W*no)?',
    'did this (page |article )?(answer your question|help( you)?)',
    'thanks?( you)? for (your|the) feedback',
    'opens in (a )?new (tab|window)',
    'section titled .*|(direct link|permalink) to .*',
  ].join('|')})\\W*$`,
  'i',
);
export const BUTTON_TEXT =
  /^\W*(yes|no|close|menu|search|share|print|show|hide|expand( all)?|collapse( all)?|toggle .*|ask ai|feedback|subscribe|on this page|run|top)?\W*$/i;
export const CONTENTS_LABEL =
  /^((table of )?contents|on this page|in this (article|page|section|guide)|topics|outline):?$/i;
export const NAVIGATION_HEADING =
  /^((table of )?contents|on this page|in this \w+|(\w+ )?(navigation|menu)|(previous|next) \w+|this page|(quick )?search|(quick )?links|(related|recent|popular|latest) \w+|categories|archives?|tags|share|follow us|newsletter)\W*$/i;
export const PAGER_TEXT =
  /^\W*(Prev(ious)?|Next|PREV(IOUS)?|NEXT|Up|Home|Top|Index|Contents)( ?([Pp]age|[Pp]ost|[Aa]rticle|[Cc]hapter|topic|section))?(\W*$|: )/;
export const SITE_LINK_TEXT =
  /^(about( us)?|terms( (of|and|&) \w+)?|privacy( policy)?|contact( us)?|imprint|impressum|careers|legal|cookies|site ?map)$/i;
export const COLOPHON = new RegExp(
  [
    String.raw`^©|(©|\(c\)|\bcopyright\b) ?(\S+ )?(19|20)\d\d|\d{4} ©|all rights reserved`,
    String.raw`^\W*(\w+ )?(powered by|(generated|built|created|made) (by|with|using)) \S+( \S+){0,3}$`,
    String.raw`^(\W*|.{1,40}[,·•|] )(build|commit|revision)\W+(?=\w*\d)[\w.-]{3,}\W*$`,
    String.raw`^.{0,20}\b(last (updated|modified)|generated on)\b.{0,30}\d{4}.{0,60}$`,
  ].join('|'),
  'i',
);
export const PRICE = /[$€£¥₹] ?\d|\d ?(€|USD|EUR|GBP)/;
