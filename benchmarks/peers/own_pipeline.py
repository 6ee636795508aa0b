"""A user's pipeline, which makes deepcrawl send one ordinary item a record."""


class Pipeline:
    def process_item(self, item):
        return item
