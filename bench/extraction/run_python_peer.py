"""Usage: run_python_peer.py crawl4ai|trafilatura PAGES OUTPUT, both JSON lines."""

import json
import sys
import time


def crawl4ai():
    from crawl4ai import DefaultMarkdownGenerator, LXMLWebScrapingStrategy, PruningContentFilterLXML

    scraper = LXMLWebScrapingStrategy()
    generator = DefaultMarkdownGenerator(content_filter=PruningContentFilterLXML())
    # The two steps its crawler takes with a fetched page.
    return lambda url, html: generator.generate_markdown(
        scraper.scrap(url, html).cleaned_html, base_url=url
    ).fit_markdown


def trafilatura():
    from trafilatura import extract

    return lambda url, html: extract(
        html, url=url, output_format="markdown", include_formatting=True, include_tables=True, favor_recall=True
    )


peer, pages_file, output_file = sys.argv[1:]
convert = {"crawl4ai": crawl4ai, "trafilatura": trafilatura}[peer]()
with open(pages_file, encoding="utf-8") as pages, open(output_file, "w", encoding="utf-8") as output:
    for line in pages:
        page = json.loads(line)
        start = time.process_time()
        try:
            markdown = convert(page["url"], page["html"]) or ""
        except ValueError as error:
            print(f"{peer} failed on {page['url']}, which counts as empty: {error}", file=sys.stderr)
            markdown = ""
        print(json.dumps({"markdown": markdown, "ms": (time.process_time() - start) * 1000}), file=output)
