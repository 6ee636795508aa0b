"""Get the database behind a site's search forms."""

import os

from deepcrawl.addon import Addon

__all__ = ["USER_AGENT", "Addon", "__version__"]
__version__ = "0.1.0"
USER_AGENT = f"deepcrawl/{__version__} (a crawler that reads search forms)"

# Before Scrapy's cookie middleware is imported, or it downloads a list that nobody pointed us at.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
