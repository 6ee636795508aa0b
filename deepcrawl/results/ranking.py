"""Which region is the list that the page is about."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from itertools import islice
from math import log, log1p
from statistics import fmean, median

from deepcrawl.lexicon import table
from deepcrawl.results import outline
from deepcrawl.results.counts import stated
from deepcrawl.results.outline import Node
from deepcrawl.results.regions import Region, core_of, likeness, regions, shape_of
from deepcrawl.results.text import BLOCKS, collapse, hint_set, hints, lines

_SAMPLE = 60
_SHORTLIST = 60


@dataclass(frozen=True)
class Ranked:
    region: Region
    score: float
    features: dict[str, float]


def ranked(nodes: list[Node], familiar: Container[str] = ()) -> list[Ranked]:
    """The likeliest regions, best first. `familiar` is text that other pages also showed."""
    weights = table("results_weights")["weights"]
    found = regions(nodes)
    repeats: dict[Node, int] = {}
    for region in found:
        if len(region.parents) == 1 and region.extent != "between" and _is_rich_list(region):
            parent = region.parents[0]
            repeats[parent] = max(repeats.get(parent, 0), sum(map(_size, region.records)))
    for node in reversed(nodes):
        if node in repeats and node.parent is not None:
            repeats[node.parent] = max(repeats.get(node.parent, 0), repeats[node])
    page = max(1, sum(n.size for n in nodes[0].children))
    scored = []
    for region in sorted(found, key=_promise, reverse=True)[:_SHORTLIST]:
        features = _features(region, page, repeats, familiar)
        score = sum(weights[name] * value for name, value in features.items())
        scored.append(Ranked(region, score, features))
    return sorted(scored, key=lambda candidate: candidate.score, reverse=True)


def _size(record: list[Node]) -> int:
    return (
        record[0].size
        if len(record) == 1 and record[0].tag in BLOCKS - {"br", "hr"}
        else sum(n.size + n.tail for n in record)
    )


def _promise(region: Region) -> float:
    first = region.records[0][0]
    promise = float(sum(min(_size(record), 300) for record in region.records))
    if first.zone & (outline.FURNITURE | outline.HIDDEN):
        promise /= 4
    return promise * (4 if region.header or first.zone & outline.RESULTS else 1)


def _is_rich_list(region: Region) -> bool:
    records = region.records[:_SAMPLE]
    if len(records) < 2 or (region.tag == "td" and not all(r[0].links for r in records)):
        return False
    shapes = [shape_of(record) for record in records]
    core = core_of(shapes)
    rich = median(sum(node.runs for node in record) for record in records) >= 2
    return rich and len(core) >= 2 and fmean(likeness(shape, core) for shape in shapes) > 0.75


def _features(
    region: Region, page: int, repeats: dict[Node, int], familiar: Container[str]
) -> dict[str, float]:
    count = len(region.records)
    records = region.records[:: max(1, count // _SAMPLE)]
    sizes = [_size(record) for record in records]
    total = max(1, sum(sizes))
    shapes = [shape_of(record) for record in records]
    core = core_of(shapes)
    texts = [text_of(record) for record in records]
    starts = [record[0] for record in records]
    runs = median(sum(n.runs + (n.tail > 1) for n in record) for record in records)

    def share(measure: str) -> float:
        return fmean(any(getattr(node, measure) for node in record) for record in records)

    def zone(bit: int) -> float:
        return fmean(bool(node.zone & bit) for node in starts)

    def named(name: str) -> float:
        return fmean(not hint_set(name).isdisjoint(hints(node.element)) for node in starts)

    linked = sum(node.linked for record in records for node in record) / total
    inner = sum(repeats.get(node, 0) for record in records for node in record) / total
    return {
        "bias": 1.0,
        "count": log(min(count, 30)),
        "alone": float(count == 1 and not region.header),
        "alone_under_headings": float(count == 1 and region.header is not None),
        "holds_page": float(count < 3 and any(map(_holds_page_parts, region.records))),
        "pair": float(count == 2),
        "size": log1p(min(median(sizes), 300)),
        "share": min(1.0, total * count / len(records) / page) ** 0.5,
        "runs": log1p(min(runs, 8)),
        "one_run": float(runs <= 1),
        "shape": log1p(min(len(core), 16)),
        "likeness": fmean(likeness(shape, core) for shape in shapes) if count > 1 else 0.7,
        "lopsided": max(0.0, max(sizes) / total - 1.5 / len(sizes))
        if count > 2
        else (max(sizes) / total - 0.5) * (count == 2),
        "same_class": fmean(n.classes[:1] == starts[-1].classes[:1] for n in starts),
        "distinct": len(set(texts)) / len(texts),
        "all_links": float(linked > 0.9),
        "links": share("links"),
        "images": share("images"),
        "headings": share("headings"),
        "fields": share("fields"),
        "digits": fmean(any(map(str.isdigit, text)) for text in texts),
        "holds_lists": min(1.0, inner),
        "furniture": zone(outline.FURNITURE),
        "aside": zone(outline.ASIDE),
        "hidden": min(bool(parent.zone & outline.HIDDEN) for parent in region.parents),
        "in_results": zone(outline.RESULTS),
        "in_main": zone(outline.MAIN),
        "named_result": named("result_hints"),
        "named_item": max(named("item_hints"), float(region.tag == "article")),
        "headed": float(region.header is not None),
        "run": float(region.extent == "run"),
        "between": float(region.extent == "between"),
        "merged": float(len(region.parents) > 1),
        "paragraphs": float(region.tag == "p"),
        "inline": float(region.tag not in BLOCKS),
        "cells": float(region.tag in ("td", "th", "dd")),
        "familiar": fmean(text in familiar for text in texts),
    }


def _holds_page_parts(record: list[Node]) -> bool:
    """A count of results or a search box belongs to the page, never to one record."""
    said = (text for node in record for text, _ in islice(lines(node.element), 200))
    boxes = (e for node in record for e in node.element.iter("input"))
    return any(count.strength > 1 for count in stated(said)) or any(
        box.get("type", "text") in ("search", "password", "text")
        and not box.get("value", "").isdigit()
        for box in boxes
    )


def text_of(record: list[Node]) -> str:
    pieces = (text for node in record for text in (*node.element.itertext(), node.element.tail))
    return collapse("".join(str(piece) for piece in pieces if piece))
