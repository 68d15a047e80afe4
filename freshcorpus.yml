# This repository is a corpus repository too: it tracks the site in examples/site, which examples/serve.ts serves.
sources:
  tidepost:
    url: http://127.0.0.1:8471/
    max_age: 7d
    pages:
      /pricing.html: {max_age: 2d, must_contain: Cutter}
