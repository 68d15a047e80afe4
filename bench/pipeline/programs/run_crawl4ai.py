"""Crawl4AI with no browser: a deep crawl that writes each page's Markdown to a file."""

import peer

import asyncio
from pathlib import Path

from crawl4ai import AsyncWebCrawler, BFSDeepCrawlStrategy, CacheMode, CrawlerRunConfig
from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy


async def crawl(settings):
    config = CrawlerRunConfig(
        deep_crawl_strategy=BFSDeepCrawlStrategy(max_depth=1),
        target_elements=[settings["content"]],
        cache_mode=CacheMode.BYPASS,
        semaphore_count=settings["concurrency"],
        # By default it pauses between requests.
        mean_delay=0,
        max_range=0,
        stream=True,
        verbose=False,
    )
    pages = 0
    async with AsyncWebCrawler(crawler_strategy=AsyncHTTPCrawlerStrategy()) as crawler:
        async for result in await crawler.arun(settings["site"] + "/", config=config):
            if result.success and result.url.endswith(".html") and result.markdown.strip():
                pages += 1
                Path(f"{pages}.md").write_text(result.markdown, encoding="utf-8")
    return {"pages": pages}


peer.main(lambda settings: asyncio.run(crawl(settings)))
