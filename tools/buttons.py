"""A `_config.yml` of version 1 loads the book's extension by this name."""

from tools.book import setup as setup
