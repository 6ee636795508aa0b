"""The downloader middlewares, installed as deepcrawl.middlewares."""
