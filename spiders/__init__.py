"""The spiders, installed as deepcrawl.spiders."""
