import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{fileURLToPath}from"node:url";function bundleFile(name){return fileURLToPath(new URL(name,import.meta.url))}export{bundleFile};
