"""Whether a site's further form only repeats the records of one that was emptied before it."""

from dataclasses import dataclass

from deepcrawl.results.model import Listing

_KEYWORD_ROWS = 50


@dataclass
class Trial:
    due: bool  # an earlier form gave all its rows, and this may show the same
    keywords_only: bool
    rows_seen: int = 0
    dropped: bool = False

    def saw(self, listing: Listing, own_records: int, known: int, filtered: bool) -> None:
        """A form whose rows so far are all known goes on only if it may still hold more."""
        self.rows_seen += len(listing.rows)
        if self.due and listing.rows and not own_records:
            total = listing.total
            no_larger = total is not None and total.exact and total.count <= known and not filtered
            enough = _KEYWORD_ROWS if self.keywords_only else 2 * known
            self.dropped |= no_larger or self.rows_seen >= enough

    def repeats(self, own_records: int) -> bool:
        return self.dropped or (self.due and self.rows_seen > 0 and not own_records)
