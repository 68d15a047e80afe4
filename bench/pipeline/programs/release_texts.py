"""Usage: release_texts.py INPUT. Prints the texts that each peer embeds to get from one release to the next.

INPUT is JSON: `releases`, each a map of pages, which are HTML if there is a `content` selector and else Markdown.
"""

import json
import sys

from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.indexing import InMemoryRecordManager, index
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_text_splitters import MarkdownTextSplitter, RecursiveCharacterTextSplitter
from llama_index import core as llama
from llama_index.core.ingestion import DocstoreStrategy, IngestionPipeline
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.storage.docstore import SimpleDocumentStore
from llama_index.core.vector_stores import SimpleVectorStore
from loading import text_of


class Recorder(Embeddings):
    def embed_documents(self, texts):
        self.texts += texts
        return [[1.0]] * len(texts)

    def embed_query(self, text):
        return [1.0]


def langchain(splitter):
    recorder, records = Recorder(), InMemoryRecordManager("docs")
    store = InMemoryVectorStore(recorder)
    for pages in releases:
        recorder.texts = []
        chunks = splitter.split_documents(Document(text, metadata={"url": url}) for url, text in pages.items())
        index(chunks, records, store, cleanup="full", source_id_key="url", batch_size=1000)
    return recorder.texts


def llamaindex():
    pipeline = IngestionPipeline(
        transformations=[SentenceSplitter(), llama.MockEmbedding(embed_dim=1)],
        docstore=SimpleDocumentStore(),
        docstore_strategy=DocstoreStrategy.UPSERTS_AND_DELETE,
        vector_store=SimpleVectorStore(),
        disable_cache=True,
    )
    for pages in releases:
        nodes = pipeline.run(documents=[llama.Document(id_=url, text=text) for url, text in pages.items()])
    return [node.get_content("embed") for node in nodes]


with open(sys.argv[1], encoding="utf-8") as file:
    given = json.load(file)
releases, Splitter = given["releases"], MarkdownTextSplitter
if "content" in given:
    releases = [{url: text_of(html, given["content"]) for url, html in pages.items()} for pages in releases]
    Splitter = RecursiveCharacterTextSplitter

texts = {
    "LangChain, 1,000 characters": langchain(Splitter(chunk_size=1000)),
    "LangChain, 1,000 characters, no overlap": langchain(Splitter(chunk_size=1000, chunk_overlap=0)),
    "LangChain, defaults": langchain(Splitter()),
    "LlamaIndex": llamaindex(),
}
print(json.dumps(texts))
