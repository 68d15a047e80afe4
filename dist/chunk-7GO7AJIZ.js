import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
var packageVersion="26.3.0";export{packageVersion};
