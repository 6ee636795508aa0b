"""Which region is the list that the page is about: a weighted sum of its features."""

import re
from collections.abc import Container
from dataclasses import dataclass
from itertools import islice, pairwise
from math import log, log1p
from statistics import fmean, median

from deepcrawl.lexicon import fold, table
from deepcrawl.results.document import Document, Element, input_type
from deepcrawl.results.finding import outline
from deepcrawl.results.finding.facts import SAMPLE, PageFacts, note_lines, page_facts, size_of
from deepcrawl.results.finding.outline import Node
from deepcrawl.results.finding.regions import Region, core_of, likeness, regions, shape_of
from deepcrawl.results.record import INNER
from deepcrawl.results.text import BLOCKS, hint_set, hints

_FACET = re.compile(r"\D{2,40} ?[(\[]\d[\d.,]*[)\]]")
_PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?(?:[€£₽円]|(?:EUR|USD|kr|zł|Kč|руб|грн|Ft|TL|lei)\b)")
_SHORTLIST = 40
_NEAR = 400  # characters of text


@dataclass(frozen=True, eq=False)
class Ranked:
    region: Region
    score: float
    features: dict[str, float]

    @property
    def is_supported(self) -> bool:
        """Whether the page itself presents the region as a list of results."""
        return any(self.features[name] for name in ("counted", "paged", "headed", "named_result"))

    @property
    def looks_like_records(self) -> bool:
        features = self.features
        spoilt = ["holds_page", "furniture", "hidden", "holds_notice"]
        if features["fresh"] < 0.9 or not features["links"]:  # else it is all that the search made
            spoilt += ["aside", "fields"]
        if features["alone"]:  # a message has a sentence or two, and perhaps a link
            marked = any(features[name] for name in ("digits", "headings", "named_result", "links"))
            titled = features["links"] and (features["headings"] or features["images"])
            enough = features["runs"] > log1p(1 if titled else 2)
            solid = marked and enough and features["fresh"] > 0.5
        else:
            valued = features["digits"] > 0.7 and not features["one_run"]
            solid = features["likeness"] > 0.7 and (features["links"] > 0.7 or valued)
        return bool(solid) and not any(features[name] > 0.5 for name in spoilt)


def ranked(
    document: Document,
    nodes: list[Node],
    terms: frozenset[str] = frozenset(),
    furniture: Container[str] = (),
) -> list[Ranked]:
    """The likeliest regions, best first. `furniture` is lines that other pages showed too."""
    weights = table("results_weights")["weights"]
    found = regions(nodes)
    facts = page_facts(nodes, found, terms)
    note_lines(facts, document, nodes, found, furniture)
    scored = []
    for region in sorted(found, key=_promise, reverse=True)[:_SHORTLIST]:
        features = _make_up(region, facts) | _markup(region) | _context(region, facts)
        score = sum(weights[name] * value for name, value in features.items())
        scored.append(Ranked(region, score, features))
    return sorted(scored, key=lambda candidate: candidate.score, reverse=True)


def _promise(region: Region) -> float:
    first = region.records[0][0]
    promise = float(sum(min(size_of(record), 300) for record in region.records))
    if first.zone & (outline.FURNITURE | outline.HIDDEN):
        promise /= 4
    return promise * (4 if region.header or first.zone & outline.RESULTS else 1)


def _sample(region: Region) -> list[list[Node]]:
    return region.records[:: max(1, len(region.records) // SAMPLE)]


def _make_up(region: Region, page: PageFacts) -> dict[str, float]:
    """How many records there are, how alike, and what they hold."""
    count, records = len(region.records), _sample(region)
    sizes = [size_of(record) for record in records]
    total = max(1, sum(sizes))
    shapes = [shape_of(record) for record in records]
    core = core_of(shapes)
    texts = [text_of(record) for record in records]
    runs = median(sum(n.runs + (n.tail > 1) for n in record) for record in records)
    linked = sum(node.linked for record in records for node in record) / total
    links = median(sum(node.links for node in record) for record in records)
    inner = sum(page.repeats.get(node, 0) for record in records for node in record)
    familiar = sum(page.familiar[node] for record in records for node in record)
    coverage = min(1.0, total * count / len(records) / page.size)
    alike = fmean(likeness(shape, core) for shape in shapes) if count > 1 else 0.7
    capped = [min(size, 1500) for size in sizes]
    priced = fmean(_PRICE.search(text) is not None for text in texts)
    fair_share = 0.5 if count == 2 else 1.5 / len(sizes)

    def share(measure: str) -> float:
        return fmean(any(getattr(node, measure) for node in record) for record in records)

    return {
        "bias": 1.0,
        "count": log(min(count, 30)),
        "alone": float(count == 1 and not region.header),
        "alone_under_headings": float(count == 1 and region.header is not None),
        "pair": float(count == 2),
        "size": log1p(min(median(sizes), 300)),
        "share": coverage**0.5,
        "runs": log1p(min(runs, 8)),
        "one_run": float(runs <= 1),
        "shape": log1p(min(len(core), 16)),
        "likeness": alike,
        "lopsided": max(0.0, max(capped) / max(1, sum(capped)) - fair_share),
        "distinct": len(set(texts)) / len(texts),
        "all_links": float(linked > 0.9),
        "link_lists": float(linked > 0.75 and links > 3 and priced < 0.8 and not region.header),
        "menus": float(linked > 0.75 and links > 10 and not region.header),
        "links": share("links"),
        "images": share("images"),
        "headings": share("headings"),
        "fields": share("fields") * (not region.header),
        "digits": fmean(any(map(str.isdigit, text)) for text in texts),
        "familiar": min(1.0, familiar / total),
        "fresh": min(1.0, (total - familiar) * count / len(records) / page.fresh)
        if page.fresh
        else 0,
        "facets": fmean(_FACET.fullmatch(text) is not None for text in texts)
        * (runs <= 2 and not region.header),
        "dominant": float(coverage > 0.55 and count > 4 and alike > 0.85 and runs > 2),
        "ragged": float(
            region.extent == "run"
            and len(region.records[-1]) < min(map(len, records[:-1]), default=0)
        ),
        "priced": priced * (count > 2),
        "calendar": float(sum(map(_is_week, texts)) * 2 > len(texts)),
        "query": float(linked < 0.1 and all(_only_echoes(text, page.terms) for text in texts)),
        "holds_lists": min(1.0, inner / total),
        "echo": fmean(not page.terms.isdisjoint(fold(t).split()) for t in texts)
        if page.terms
        else 0,
    }


def _markup(region: Region) -> dict[str, float]:
    """What the tags and class names say."""
    starts = [record[0] for record in _sample(region)]

    def zone(bit: int) -> float:
        return fmean(bool(node.zone & bit) for node in starts)

    def outer_zone(bit: int) -> float:
        return (zone(bit) + 3 * fmean(bool(p.zone & bit) for p in region.parents[:SAMPLE])) / 4

    def named(name: str) -> float:
        return fmean(not hint_set(name).isdisjoint(hints(node.element)) for node in starts)

    return {
        "same_class": fmean(node.classes[:1] == starts[-1].classes[:1] for node in starts),
        "furniture": outer_zone(outline.FURNITURE),
        "aside": outer_zone(outline.ASIDE),
        "hidden": min(bool(parent.zone & outline.HIDDEN) for parent in region.parents),
        "carousel": outer_zone(outline.CAROUSEL),
        "in_results": zone(outline.RESULTS),
        "in_main": zone(outline.MAIN),
        "named_result": named("result_hints"),
        "named_item": max(named("item_hints"), float(region.tag == "article")),
        "headed": float(region.header is not None),
        "sheet": float(region.sheet),
        "run": float(region.extent == "run"),
        "alternating": float(region.marker.startswith(INNER)),
        "between": float(region.extent == "between"),
        "merged": float(len(region.parents) > 1),
        "paragraphs": float(region.tag == "p"),
        "sentence": float(_is_sentence(region)),
        "inline": float(region.tag not in BLOCKS),
        "cells": float(region.tag in ("td", "th", "dd") and not _is_gallery(region, starts)),
        "wrapper": float(
            len(region.records) == 1
            and region.tag in ("ul", "ol", "table", "tbody", "main", "form")
            and not region.sheet
        ),
    }


def _context(region: Region, page: PageFacts) -> dict[str, float]:
    """What stands around the region, and what is inside it that should be around."""
    count = len(region.records)
    first, last = region.records[0][0], region.records[-1][-1]
    start, end = first.offset, last.offset + last.size
    members = {node for record in region.records for node in record}

    def inside(node: Node) -> bool:
        return node in members or not members.isdisjoint(node.ancestors())

    def beside(node: Node) -> bool:
        near = start - _NEAR <= node.offset + node.size and node.offset <= end + _NEAR
        return near and not inside(node)

    counts = [
        stated
        for node, stated in page.counts[:200]
        if beside(node) and (count > 2 or stated.shown or node.offset <= start)
    ]
    few = count < 4
    boxes = (box for node in members for box in node.element.iter("input"))
    return {
        "counted": float(any(count in (c.total, c.shown) for c in counts)),
        "near_count": float(any(c.total > count and c.strength > 1 for c in counts)),
        "paged": float(any(map(beside, page.pagers[:100] + page.pagers[-100:]))),
        "suggested": float(any(0 <= start - n.offset - n.size < 20 for n in page.suggestions)),
        "in_record": float(
            len(region.parents) == 1 and not page.listed.isdisjoint(first.ancestors())
        ),
        "errand": float(page.is_errand and not counts),
        "holds_notice": float(few and any(map(inside, page.notices))),
        "holds_page": float(
            few
            and (
                any(inside(node) for node, stated in page.counts if stated.strength > 1)
                or (count == 1 and any(map(inside, page.pagers[:20])))
                or (not region.header and any(map(_is_search_box, boxes)))
            )
        ),
    }


def _is_gallery(region: Region, starts: list[Node]) -> bool:
    """Table cells that are cards: each has a picture and a link."""
    return len(region.records) > 3 and all(node.images and node.links for node in starts)


def _only_echoes(text: str, terms: frozenset[str]) -> bool:
    """Whether it is one of a long query's words, with at most a number beside it."""
    words = [word for word in fold(text).split() if not word.isdecimal()] if terms else []
    return len(terms) > 3 and 0 < len(words) < 3 and terms.issuperset(words)


def _is_sentence(region: Region) -> bool:
    """Words set off in one line of text, such as the query's own with their frequencies."""
    if region.tag not in outline.EMPHASIS or len(region.records) < 2:
        return False
    pairs = pairwise(record[0].element for record in region.records[:SAMPLE])
    return fmean(first.getnext() is second for first, second in pairs) > 0.8


def _is_week(text: str) -> bool:
    days = [int(word) for word in text.split() if word.isdecimal() and len(word) < 3]
    return (
        len(days) > 3
        and all(day + 1 in days for day in days[:4])
        and len(days) * 2 >= len(text.split())
    )


def _is_search_box(box: Element) -> bool:
    typed = input_type(box) in ("search", "password", "text")
    return typed and not box.get("value", "").isdigit()


def text_of(record: list[Node]) -> str:
    """The record's beginning: enough to compare it with others."""
    pieces = (
        t for node in record for t in (*islice(node.element.itertext(), 60), node.element.tail)
    )
    return " ".join(" ".join(str(piece) for piece in pieces if piece)[:1500].split())
