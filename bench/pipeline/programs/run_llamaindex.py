"""LlamaIndex's ingestion pipeline, with a persisted docstore. Its own crawler needs a browser, so it uses LangChain's."""

import peer

from pathlib import Path

from llama_index.core import Document
from llama_index.core.ingestion import DocstoreStrategy, IngestionPipeline
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.storage.docstore import SimpleDocumentStore
from llama_index.embeddings.openai import OpenAIEmbedding
from llama_index.vector_stores.weaviate import WeaviateVectorStore
from loading import connect, load

DOCSTORE = "docstore.json"


def refresh(settings):
    documents = [
        Document(id_=page.metadata["url"], text=page.page_content, metadata=page.metadata, excluded_embed_metadata_keys=["url"])
        for page in load(settings)
    ]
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
