import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
var sourceOf=path=>path.split("/")[1]??"",listedName=path=>path.split("/").slice(2).join("/");export{sourceOf,listedName};
