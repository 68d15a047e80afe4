import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{chunkPage}from"./chunk-OPDLRWCC.js";import"./chunk-3GEDBN5E.js";import"./chunk-IAIU5WWT.js";import"./chunk-YRM7TGCS.js";import"./chunk-HU6CDVXK.js";import"./chunk-NWGWSHLA.js";export{chunkPage};
