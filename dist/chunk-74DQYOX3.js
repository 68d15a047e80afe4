import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
var BOT_EMAIL="freshcorpus@noreply.invalid",SCRATCH_REF="refs/freshcorpus/scratch";function inline(content){return[`data ${content.length}
`,content,`
`]}function fastImport(git,stream){return git.run(["fast-import","--quiet","--done","--depth=0"],[...stream,`done
`])}function quote(path){return`"${path.replace(/["\\]/g,"\\$&").replaceAll(`
`,"\\n")}"`}function writeCommit(git,{message,parents,changes}){return fastImport(git,[`commit ${SCRATCH_REF}
mark :1
committer freshcorpus <${BOT_EMAIL}> ${Math.floor(Date.now()/1e3)} +0000
`,...inline(Buffer.from(message)),...parents.map((parent,index)=>`${index===0?"from":"merge"} ${parent}
`),changes.map(({path,after})=>after?`M 100644 ${after} ${quote(path)}
`:`D ${quote(path)}
`).join(""),`
get-mark :1
reset ${SCRATCH_REF}

`])}export{BOT_EMAIL,inline,fastImport,writeCommit};
