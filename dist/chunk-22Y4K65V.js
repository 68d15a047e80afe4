import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{chunkPage}from"./chunk-O27HF5WC.js";import"./chunk-JXGRHDTL.js";import"./chunk-QLE4WU5R.js";import"./chunk-YRM7TGCS.js";import"./chunk-BWN2UXXV.js";import"./chunk-NWGWSHLA.js";export{chunkPage};
