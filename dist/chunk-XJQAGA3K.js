import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
var LIMITS={pageBytes:20971520,sitemapBytes:52428800,sitemapsPerSource:2e3,nestingDepth:512,queryLength:2e3,redirects:10,urlLength:2048,crawlDelay:3e4};export{LIMITS};
