"""LangChain's indexing API, with its record manager in SQLite."""

import peer

from langchain_classic.indexes import SQLRecordManager
from langchain_core.indexing import index
from langchain_openai import OpenAIEmbeddings
from langchain_text_splitters import RecursiveCharacterTextSplitter
from langchain_weaviate import WeaviateVectorStore
from loading import connect, load


def refresh(settings):
    chunks = RecursiveCharacterTextSplitter(**settings["splitter"]).split_documents(load(settings))
    # The check would tokenize every chunk, though none is near the model's limit.
    embeddings = OpenAIEmbeddings(base_url=settings["embedder"], api_key="none", check_embedding_ctx_length=False)
    records = SQLRecordManager("docs", db_url="sqlite:///records.sqlite")
    records.create_schema()
    with connect(settings) as client:
        store = WeaviateVectorStore(client, settings["collection"]["name"], "text", embeddings)
        cleanup = "incremental" if "url" in settings else "full"
        index(chunks, records, store, cleanup=cleanup, source_id_key="url", batch_size=1000)


peer.main(refresh)
