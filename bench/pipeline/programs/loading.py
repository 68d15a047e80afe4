"""What LangChain and LlamaIndex share: the pages, and the connection to Weaviate."""

import asyncio
import re
from urllib.parse import urlparse

import aiohttp
import weaviate
from bs4 import BeautifulSoup
from langchain_community.document_loaders.recursive_url_loader import RecursiveUrlLoader


def text_of(html, content):
    soup = BeautifulSoup(html, "lxml")
    return re.sub(r"\n\n+", "\n\n", (soup.select_one(content) or soup).text).strip()


def load(settings):
    """The dispatched page, or all that the start page links to."""
    start = settings["site"] + "/"
    loader = RecursiveUrlLoader(
        settings.get("url", start),
        max_depth=1 if "url" in settings else 2,
        use_async=True,
        extractor=lambda html: text_of(html, settings["content"]),
        # The default would parse each page a second time.
        metadata_extractor=lambda html, url: {"url": url},
        continue_on_failure=False,
    )

    # load() would fetch one page at a time, or a hundred: only this entry takes a session with a limit.
    async def crawl():
        connector = aiohttp.TCPConnector(limit=settings["concurrency"])
        async with aiohttp.ClientSession(connector=connector, timeout=aiohttp.ClientTimeout()) as session:
            return await loader._async_get_child_links_recursive(loader.url, set(), session=session)

    return [page for page in asyncio.run(crawl()) if page.metadata["url"] != start]


def connect(settings):
    rest, grpc = (urlparse(settings["collection"][name]) for name in ("url", "grpcUrl"))
    # The checks would ask PyPI for the client's latest version.
    return weaviate.connect_to_local(rest.hostname, rest.port, grpc.port, skip_init_checks=True)
