import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{retrieve}from"./chunk-W47MPDXD.js";import"./chunk-XJQAGA3K.js";import"./chunk-HU6CDVXK.js";import"./chunk-NWGWSHLA.js";export{retrieve};
