"""The item pipelines, installed as deepcrawl.pipelines."""
