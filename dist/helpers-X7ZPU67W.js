import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{applyExtends,esm_default,hideBin,lib_default}from"./chunk-3IL5DNBC.js";import"./chunk-NWGWSHLA.js";var applyExtends2=(config,cwd,mergeExtends)=>applyExtends(config,cwd,mergeExtends,esm_default);export{lib_default as Parser,applyExtends2 as applyExtends,hideBin};
