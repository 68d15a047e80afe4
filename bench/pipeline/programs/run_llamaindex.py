"""LlamaIndex's ingestion pipeline, with a persisted docstore. Its own crawler needs a browser, so it uses LangChain's."""

import peer

from hashlib import sha1
from pathlib import Path

from llama_index.core import Document
from llama_index.core.ingestion import DocstoreStrategy, IngestionPipeline
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.storage.docstore import SimpleDocumentStore
from llama_index.embeddings.openai import OpenAIEmbedding
from llama_index.vector_stores.weaviate import WeaviateVectorStore
from loading import connect, load

DOCSTORE = "docstore.json"


def document_of(page):
    # With the URL as its id, replacing a page would delete every other whose URL has the same words.
    name = sha1(page.metadata["url"].encode()).hexdigest()
    return Document(id_=name, text=page.page_content, metadata=page.metadata, excluded_embed_metadata_keys=["url"])


def refresh(settings):
    documents = [document_of(page) for page in load(settings)]
    docstore = SimpleDocumentStore.from_persist_path(DOCSTORE) if Path(DOCSTORE).exists() else SimpleDocumentStore()
    with connect(settings) as client:
        IngestionPipeline(
            transformations=[SentenceSplitter(), OpenAIEmbedding(api_base=settings["embedder"], api_key="none")],
            docstore=docstore,
            docstore_strategy=DocstoreStrategy.UPSERTS if "url" in settings else DocstoreStrategy.UPSERTS_AND_DELETE,
            vector_store=WeaviateVectorStore(weaviate_client=client, index_name=settings["collection"]["name"]),
            # The cache is keyed by a whole batch of documents, so it would cost time and save nothing.
            disable_cache=True,
        ).run(documents=documents, store_doc_text=False)
    docstore.persist(DOCSTORE)


peer.main(refresh)
