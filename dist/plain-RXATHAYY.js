import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{oneLine,plainInline,plainText}from"./chunk-YRM7TGCS.js";import"./chunk-NWGWSHLA.js";export{oneLine,plainInline,plainText};
