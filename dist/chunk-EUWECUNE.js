import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{join}from"node:path";function bundleFile(name){return join(import.meta.dirname,name)}export{bundleFile};
