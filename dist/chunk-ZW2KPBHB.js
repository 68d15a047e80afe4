import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{BATCH,checkFormat,distinctBatches,filterConditions,languageTags,metadataTags,notOurs,vectorBytes,vectorFromBytes,wordsOf}from"./chunk-NI75APWD.js";import{FreshcorpusError,messageOf}from"./chunk-6GKA5MCX.js";import{mkdirSync,statSync,writeFileSync}from"node:fs";import{join}from"node:path";var SCHEMA=`
  CREATE TABLE chunks (
    row INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    path TEXT NOT NULL,
    embed_hash TEXT NOT NULL,
    lang_tags TEXT NOT NULL,
    metadata TEXT NOT NULL,
    chunk TEXT NOT NULL
  );
  CREATE INDEX chunks_by_source ON chunks (source);
  CREATE INDEX chunks_by_path ON chunks (source, path);
  CREATE INDEX chunks_by_embed_hash ON chunks (embed_hash);

  CREATE TABLE vectors (row INTEGER PRIMARY KEY, vector BLOB NOT NULL);

  CREATE VIRTUAL TABLE words USING fts5 (
    title, headings, text,
    content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
  );

  CREATE TABLE notes (
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (kind, source, key)
  ) WITHOUT ROWID;

  PRAGMA application_id = 1179800392;
  PRAGMA user_version = 1;
`;var IN_MEMORY=":memory:",LOCK_WAIT_MS=6e4,DAMAGED=/malformed|not a database|corrupt/i,Database=class _Database{connection;hasTables=!1;inode;statements=new Map;file;driver;folder;constructor(driver,folder){this.driver=driver,this.folder=folder,this.file=folder===IN_MEMORY?IN_MEMORY:join(folder,"index.db")}static async open(folder){let database=new _Database(await loadDriver(),folder);return database.exists(),database}read(sql,...parameters){return this.explained(()=>this.exists()?this.statement(
sql).all(parameters):[])}run(sql,...parameters){return Number(this.statement(sql).run(parameters).lastInsertRowid)}write(work){this.explained(()=>{this.exists()||this.create(),this.transaction(work)})}exists(){return this.explained(()=>{let inode=this.inodeNow();return inode!==this.inode&&!this.connection?.inTransaction&&this.close(),!this.hasTables&&inode!==void 0&&(this.hasTables=this.inspect()),this.hasTables})}close(){this.statements.clear(),this.connection?.close(),this.connection=void 0,this.
hasTables=!1}create(){this.folder!==IN_MEMORY&&(mkdirSync(this.folder,{recursive:!0}),writeFileSync(join(this.folder,".gitignore"),`*
`)),this.connect().exec(`PRAGMA page_size = ${16384}`),this.transaction(()=>{this.inspect()||this.connect().exec(SCHEMA)})}inspect(){let[header]=this.statement(`SELECT application_id AS owner, user_version AS format, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`).all([]);if(!header?.tables)return!1;if(header.owner!==1179800392)throw notOurs(this.file,"Move it away.");return checkFormat(this.file,header.format,1),!0}transaction(work){let connection=this.connect();connection.exec("BEGIN IMMEDIATE");try{work(),connection.exec("COMMIT")}finally{connection.inTransaction&&connection.exec("ROLLBACK")}}connect(){return this.connection||(this.connection=new this.driver(this.file),this.connection.exec(`PRAGM\
A busy_timeout = ${LOCK_WAIT_MS}; PRAGMA cache_size = -65536`),this.inode=this.inodeNow()),this.connection}inodeNow(){return this.file===IN_MEMORY?0n:statSync(this.file,{bigint:!0,throwIfNoEntry:!1})?.ino}statement(sql){let statement=this.statements.get(sql)??this.connect().prepare(sql);return this.statements.set(sql,statement),statement}explained(work){try{return work()}catch(cause){if(this.statements.clear(),cause instanceof FreshcorpusError)throw cause;let message=DAMAGED.test(messageOf(cause))?
`The local store is damaged. Delete ${this.file} and run "freshcorpus index" to build it again from git.`:`Cannot use the local store ${this.file}: ${messageOf(cause)}.`;throw new FreshcorpusError("store",message,{cause})}}};async function loadDriver(){try{return(await import("libsql")).default}catch(cause){let message="The local store needs the native package libsql, which did not load. Install freshcorpus with npm, optional dependencies included, or set store.provider to weaviate or pinecone.";
throw new FreshcorpusError("config",message,{cause})}}var MAX_WORDS=64,STOP_WORDS=new Set("a an and are as at be by for in is it of on or that the this to with".split(" "));function nearestSearch(vector,filter,limit){return best("SELECT row, 1 - coalesce(vector_distance_cos(vector, ?), 1) AS score FROM vectors",vectorBytes(vector),filter,limit)}function keywordSearch(query,filter,limit){let all=[...new Set(wordsOf(query))],telling=all.filter(word=>!STOP_WORDS.has(word)),expression=`"${(telling.length?telling:all).slice(0,MAX_WORDS).join('" OR "')}"`;
return best("SELECT rowid AS row, -bm25(words) AS score FROM words WHERE words MATCH ?",expression,filter,limit)}function best(scores,subject,filter,limit){let tests=conditions(filter),where=tests.length?`CROSS JOIN chunks USING (row) WHERE ${tests.map(([sql])=>sql).join(" AND ")}`:"";return[`SELECT chunk, score FROM (SELECT row, score FROM (${scores}) ${where} ORDER BY score DESC LIMIT ?)
     CROSS JOIN chunks USING (row) ORDER BY score DESC, id`,subject,...tests.map(([,value])=>value),limit]}function conditions(filter){let wanted="IN (SELECT value FROM json_each(?))";return filterConditions(filter).map(([column,values])=>[column==="source"?`source ${wanted}`:`EXISTS (SELECT 1 FROM json_each(${column}) WHERE value ${wanted})`,JSON.stringify(values)])}var IN_LIST="IN (SELECT value FROM json_each(?))",LocalStore=class _LocalStore{label="local store";database;constructor(database){this.database=database}static async open(folder){return new _LocalStore(await Database.open(folder))}async*chunks(which){for(let rows of this.rows(which))rows.length&&(yield rows.map(({chunk})=>JSON.parse(chunk)))}async count(source){return this.database.read("SELECT count(*) AS n FROM chunks WHERE source = ?",source)[0]?.n??0}async vectors(embedHashes){let rows=this.
database.read(`SELECT value AS hash, (SELECT vector FROM chunks JOIN vectors USING (row) WHERE embed_hash = value) AS vector
       FROM json_each(?)`,JSON.stringify(embedHashes));return new Map(rows.flatMap(({hash,vector})=>vector?[[hash,vectorFromBytes(new Uint8Array(vector))]]:[]))}async put(chunks){if(!chunks.length)return;let latest=new Map(chunks.map(embedded=>[embedded.chunk.id,embedded]));this.database.write(()=>{this.checkLengths(chunks.flatMap(({vector})=>vector?[vector]:[])),this.delete([...latest.keys()]);for(let embedded of latest.values())this.insert(embedded)})}async remove(ids){ids.length&&this.database.
exists()&&this.database.write(()=>this.delete(ids))}async unindexed(){return[]}async notes(kind,which){let all="SELECT kind, source, key, value FROM notes WHERE kind = ?";return which?which.keys?this.database.read(`${all} AND source = ? AND key ${IN_LIST}`,kind,which.source,JSON.stringify(which.keys)):this.database.read(`${all} AND source = ?`,kind,which.source):this.database.read(all,kind)}async putNotes(notes){notes.length&&this.database.write(()=>{for(let{kind,source,key,value}of notes)this.database.
run("INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?)",kind,source,key,value)})}async removeNotes(notes){!notes.length||!this.database.exists()||this.database.write(()=>{for(let{kind,source,key}of notes)this.database.run("DELETE FROM notes WHERE kind = ? AND source = ? AND key = ?",kind,source,key)})}async nearest(vector,filter,limit){return this.checkLengths([vector]),this.hits(nearestSearch(vector,filter,limit))}async matching(query,filter,limit){return this.hits(keywordSearch(query,filter,limit))}async clear(){
this.database.exists()&&this.database.write(()=>{for(let table of["chunks","vectors","notes"])this.database.run(`DELETE FROM ${table}`);this.database.run("INSERT INTO words (words) VALUES ('delete-all')")})}async close(){this.database.close()}*rows(which){let where=(test,...values)=>this.database.read(`SELECT row, chunk FROM chunks WHERE ${test}`,...values);if("ids"in which)for(let ids of distinctBatches(which.ids))yield where(`id ${IN_LIST}`,JSON.stringify(ids));else if(which.paths)for(let paths of distinctBatches(
which.paths))yield where(`source = ? AND path ${IN_LIST}`,which.source,JSON.stringify(paths));else for(let last=0;last!==void 0;){let rows=where("source = ? AND row > ? ORDER BY row LIMIT ?",which.source,last,BATCH);last=rows.at(-1)?.row,yield rows}}hits(search){return this.database.read(...search).map(({chunk,score})=>({chunk:JSON.parse(chunk),score}))}insert({chunk,vector}){let row=this.database.run("INSERT INTO chunks (id, source, path, embed_hash, lang_tags, metadata, chunk) VALUES (?, ?, ?,\
 ?, ?, ?, ?)",chunk.id,chunk.source,chunk.path,chunk.embedHash,JSON.stringify(languageTags(chunk.lang)),JSON.stringify(metadataTags(chunk.metadata)),JSON.stringify(chunk)),words=[chunk.title,chunk.headings.join(`
`),chunk.text];this.database.run("INSERT INTO words (rowid, title, headings, text) VALUES (CAST(? AS INTEGER), ?, ?, ?)",row,...words),vector&&this.database.run("INSERT INTO vectors VALUES (?, ?)",row,vectorBytes(vector))}delete(ids){for(let table of["words","vectors","chunks"])this.database.run(`DELETE FROM ${table} WHERE rowid IN (SELECT row FROM chunks WHERE id ${IN_LIST})`,JSON.stringify(ids))}checkLengths(vectors){let[stored]=this.database.read("SELECT length(vector) / 4 AS length FROM vect\
ors LIMIT 1"),expected=(stored??vectors[0])?.length,odd=vectors.find(({length})=>length!==expected);if(!odd)return;let message=`The local store holds vectors of ${expected} dimensions, not ${odd.length}. After a change of model, run "freshcorpus index --rebuild".`;throw new FreshcorpusError("store",message)}};export{LocalStore};
