import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{require_src}from"./chunk-IE4F3X5I.js";import"./chunk-NWGWSHLA.js";export default require_src();
