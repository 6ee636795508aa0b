"""Builds the schema tree of each form of a rendered page, in meta["forms"]."""

from scrapy import Request
from scrapy.http import Response


class SchemaMiddleware:
    def process_response(self, request: Request, response: Response) -> Response:
        if snapshot := request.meta.get("snapshot"):
            from deepcrawl.schema.forms import understand  # the browser starts before numpy loads

            request.meta["forms"] = understand(snapshot)
        return response
