import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{PULL_REQUEST_SETTING}from"./chunk-UWFADSO4.js";import{defaultBranch}from"./chunk-OI5WNCPA.js";import"./chunk-PZRWG3UX.js";import{bundleFile}from"./chunk-EUWECUNE.js";import"./chunk-D3CN4A44.js";import"./chunk-74DQYOX3.js";import{readConfigText}from"./chunk-I4KAF45J.js";import{CONFIG_FILE,SOURCE_NAME,parseConfig}from"./chunk-CAJC3TEK.js";import{referencesIn}from"./chunk-TSHWET6G.js";import"./chunk-3Z66NFAH.js";import{Git,Repository}from"./chunk-ZGYBMESM.js";
import{require_dist}from"./chunk-T2XONSQT.js";import"./chunk-DAGNR6YO.js";import"./chunk-3ITI5XH5.js";import{folderOf,tightestMaxAge}from"./chunk-75MWUH6B.js";import"./chunk-F7LJPL7U.js";import"./chunk-U5TCEY7J.js";import"./chunk-2FZGZGDW.js";import{FreshcorpusError}from"./chunk-6GKA5MCX.js";import"./chunk-SRV7PXQD.js";import{__toESM}from"./chunk-NWGWSHLA.js";import{existsSync}from"node:fs";import{cp,mkdir,readFile,rm,writeFile}from"node:fs/promises";import{dirname,join}from"node:path";var import_yaml=__toESM(require_dist(),1);import{isIP}from"node:net";function webAddress(typed){let scheme=/^(localhost|127\.|\[::1\])/.test(typed)?"http":"https",url=URL.parse(typed.includes("://")?typed:`${scheme}://${typed}`),isHost=url&&(typed.includes("://")||/[.:]|^localhost$/.test(url.host));if(url&&isHost&&/^https?:$/.test(url.protocol))return url;throw new FreshcorpusError("usage",`"${typed}" is not a web address. Give one such as https://example.com/docs/`)}function nameFor({hostname,pathname},taken){let stem=[(isIP(hostname.replace(/[[\]]/g,""))?[]:hostname.
replace(/^www\./,"").split(".").slice(0,-1)).join("-"),pathname.split("/")[1]??""].find(name2=>SOURCE_NAME.test(name2)&&!name2.includes("."))??"site",name=stem.toLowerCase();for(let suffix=2;taken.has(name);suffix++)name=`${stem.toLowerCase()}-${suffix}`;return taken.add(name),name}function configWith(text,sources,{urls,weaviate,review}){let document=(0,import_yaml.parseDocument)(text,{schema:"failsafe",merge:!0}),taken=new Set(sources.map(({name})=>name.toLowerCase())),known=new Set(sources.flatMap(
source=>source.urls)),fresh=urls.map(webAddress).filter(({href})=>!known.has(href));if(fresh.length===0&&!weaviate)return text;for(let group of Map.groupBy(fresh,({origin})=>origin).values()){let addresses=[...new Set(group.map(({href})=>href))],source={url:addresses.length>1?addresses:addresses[0],max_age:"24h",review:String(!!review)};document.setIn(["sources",nameFor(group[0],taken)],document.createNode(source))}return weaviate&&((0,import_yaml.isMap)(document.get("embedding"))||document.set(
"embedding",document.createNode({provider:"openai",model:"text-embedding-3-small"})),(0,import_yaml.isMap)(document.get("store"))||document.set("store",document.createNode({})),document.setIn(["store","provider"],"weaviate"),document.setIn(["store","url"],webAddress(weaviate).href.replace(/\/$/,""))),document.toString({lineWidth:0})}var WORKFLOW_FILE=".github/workflows/freshcorpus.yml";function cronFor(interval){let hours=[24,12,8,6,4,3,2,1].find(step=>step*36e5<=interval);return hours?hours===24?"17 5 * * *":`17 ${hours===1?"*":`*/${hours}`} * * *`:`2-59/${[30,20,15,10].find(step=>step*6e4<=interval)??5} * * * *`}function secretsOf({sources,embedding,store}){let providers=store.provider!=="local"?[...embedding.provider==="openai"?["openai"]:[],store.provider]:[],references=sources.flatMap(({headers,proxy=""})=>[...Object.values(
headers),proxy].flatMap(referencesIn));return[...providers.map(provider=>({name:`${provider.toUpperCase()}_API_KEY`,input:`${provider}-api-key`})),...[...new Set(references)].map(name=>({name}))]}var yamlText=text=>/^[a-z][\w./-]*$/i.test(text)?text:JSON.stringify(text);function workflowFor(config,trunk,action){let secret=name=>`\${{ secrets.${name} }}`,block=(name,entries)=>entries.length>0?`
        ${name}:${entries.map(entry=>`
          ${entry}`).join("")}`:"",secrets=secretsOf(config),inputs=block("with",secrets.flatMap(({name,input})=>input?`${input}: ${secret(name)}`:[])),env=block("env",secrets.flatMap(({name,input})=>input?[]:`${name}: ${secret(name)}`)),branches=[...new Set([trunk,config.branch??trunk])].map(yamlText),checkout=block("with",[...branches.length>1?[`ref: ${branches[0]}`]:[],"sparse-checkout: .github"]);return`name: freshcorpus

on:
  schedule:
    - cron: '${cronFor(tightestMaxAge(config.sources)/2)}' # half the tightest max_age
  push: # indexes what was merged or edited
    branches: [${branches.join(", ")}]
    paths: [corpus/**, freshcorpus.yml]
  repository_dispatch:
    types: [content_changed, page_removed]
  workflow_dispatch:
    inputs:
      source: {description: Only this source}
      url: {description: Only this page}
      accept: {description: Take what the gate holds, type: boolean}
      full: {description: Fetch every page whole, type: boolean}
      rebuild: {description: Empty the store and embed everything anew, type: boolean}

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: freshcorpus

jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6${checkout}
      - uses: ${action}${inputs}${env}
`}var ACTION_FOLDER=".github/actions/freshcorpus";async function init(options,{cwd=process.cwd(),env=process.env}){if(options.action!==void 0&&!/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(options.action))throw new FreshcorpusError("usage",`--action takes OWNER/REPO@REF, not "${options.action}".`);let repository=await Repository.find(cwd,env),root=repository?.root??cwd,formerText=await readConfigText(root);if(formerText===void 0&&options.urls.length===0)throw new FreshcorpusError("usage","Name a site: fres\
hcorpus init <url>");let former=formerText===void 0?void 0:parseConfig(formerText,env),text=configWith(formerText??"",former?.sources??[],options),config=parseConfig(text,env);!repository&&!options.dryRun&&(await new Git(root,env).run(["init","--quiet","--initial-branch=main"]),repository=await Repository.find(root,env));let trunk=repository?await defaultBranch(repository):"main",existing=await readFile(join(root,WORKFLOW_FILE),"utf8").catch(()=>{}),formerAction=existing?.match(/(?<=- uses: )\S+/g)?.
at(-1),action=options.action??formerAction??`./${ACTION_FOLDER}`,workflow=workflowFor(config,trunk,action),isEdited=existing!==void 0&&existing!==workflow&&!isGenerated(existing,former,trunk,formerAction),files=new Map([...text===formerText?[]:[[CONFIG_FILE,text]],...isEdited||existing===workflow?[]:[[WORKFLOW_FILE,workflow]]]),copiesAction=action===`./${ACTION_FOLDER}`||existsSync(join(root,ACTION_FOLDER));if(!options.dryRun){for(let[path,content]of files)await mkdir(dirname(join(root,path)),{recursive:!0}),
await writeFile(join(root,path),content);copiesAction&&await copyAction(join(root,ACTION_FOLDER))}return{root,written:[...files.keys(),...copiesAction?[ACTION_FOLDER]:[]],sources:config.sources.map(({name,urls,follow})=>({name,scope:follow?[...new Set(urls.map(url=>new URL(`${folderOf(url)}**`,url).href))]:urls})),steps:[...isEdited?[`${WORKFLOW_FILE} has edits and was left alone. Check its schedule and secrets, or delete it and run init again.`]:[],...stepsLeft(config)]}}function isGenerated(workflow,config,trunk,action=""){
let unscheduled=text=>text.replace(/- cron: '.*' # half/,"");return config!==void 0&&unscheduled(workflow)===unscheduled(workflowFor(config,trunk,action))}async function copyAction(folder){let dist=dirname(bundleFile("action.js"));await rm(join(folder,"dist"),{recursive:!0,force:!0}),await cp(dist,join(folder,"dist"),{recursive:!0,filter:path=>path!==join(dist,"types")}),await cp(join(dist,"..","action.yml"),join(folder,"action.yml")),await writeFile(join(folder,".gitignore"),`!*
`),await writeFile(join(folder,".gitattributes"),`dist/** -text -diff linguist-generated
`)}function stepsLeft(config){let secrets=secretsOf(config).map(({name})=>name).join(" and ");return[`Try it here: freshcorpus refresh${secrets&&` (with ${secrets} in the environment)`}`,`Commit ${CONFIG_FILE} and .github/, and push to GitHub.`,...secrets?[`Add ${secrets} under Settings \u2192 Secrets and variables \u2192 Actions.`]:[],`For sources with "review: true", turn on ${PULL_REQUEST_SETTING}.`,...config.store.provider==="local"?["The workflow will keep corpus/ fresh but index nothing, u\
ntil you run: freshcorpus init --weaviate <url>"]:[]]}export{init};
