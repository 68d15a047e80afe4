import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{chunkPage}from"./chunk-LUCVP45R.js";import"./chunk-NLB7LZPD.js";import"./chunk-YSEQVSQK.js";import"./chunk-YRM7TGCS.js";import"./chunk-HU6CDVXK.js";import"./chunk-NWGWSHLA.js";export{chunkPage};
