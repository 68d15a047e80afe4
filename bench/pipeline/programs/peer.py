"""Imported before a peer's libraries, so that it can tell how long they take to load."""

import json
import sys
import time

STARTED = time.perf_counter()


def main(refresh):
    """Runs refresh with the settings on the command line, if there are any, and prints its figures."""
    imported = time.perf_counter() - STARTED
    if len(sys.argv) > 1:
        figures = refresh(json.loads(sys.argv[1])) or {}
        print(json.dumps({"importSeconds": imported, **figures}))
