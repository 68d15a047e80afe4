import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{chunkPage}from"./chunk-O44BBERV.js";import"./chunk-HE6QHQH7.js";import"./chunk-BJSJ3AVJ.js";import"./chunk-YRM7TGCS.js";import"./chunk-HU6CDVXK.js";import"./chunk-NWGWSHLA.js";export{chunkPage};
