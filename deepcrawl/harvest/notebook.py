"""What is learned about one form, written down as it is learned and read back by later runs."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from deepcrawl.corrections.obeying import missing_column
from deepcrawl.domains.profile import Profile
from deepcrawl.errors import PinError
from deepcrawl.harvest.context import Context
from deepcrawl.harvest.identity.keys import Key, choose_key, shows_date
from deepcrawl.harvest.preparation import picked_boxes
from deepcrawl.harvest.searching.reading import Reading
from deepcrawl.harvest.searching.searcher import Searcher
from deepcrawl.navigation.site import Site
from deepcrawl.probing.model import Query
from deepcrawl.recipe import Recipe
from deepcrawl.results.model import Column, Listing

if TYPE_CHECKING:
    from deepcrawl.details.form import FormDetails


class Notebook:
    def __init__(
        self, context: Context, site: Site, recipe: Recipe, profile: Profile | None, recalled: bool
    ) -> None:
        """`recalled` says that the form is known to be as an earlier run saw it."""
        stored = context.earlier.recipe(recipe.id)
        # Records of this run are out already, so their columns and ids have to stand.
        firm = stored.get("run") == context.run.id
        self.recipe = recipe
        self.reading = Reading(
            profile, stored.get("template"), firm, context.job.pins, context.job.overrides
        )
        self.key = Key.from_json(stored["key"]) if firm else None
        self.columns = tuple(Column(**c) for c in stored["columns"]) if firm else ()
        self._context = context
        self._picked = picked_boxes(recipe.form, profile)
        self.searcher = Searcher(context.runtime, site, recipe, self.reading, self._picked)
        if recalled and stored.get("lessons"):
            self.searcher.recall(stored["lessons"])
        self.distrusts_replay = False  # and so whatever this run has stored of its answers
        if firm and stored.get("distrusts_replay"):
            self.distrust_replay()
        self._browser_pages = 0
        self._profile = profile
        self.details: FormDetails | None = None
        if firm:
            self.reading.obeying.matched.update(stored["matched"])
            self.reading.obeying.own_columns |= {column.name: column for column in self.columns}
        if context.job.details or context.job.files:
            from deepcrawl.details import form

            lessons = stored.get("details") if recalled or firm else None
            self.details = form.FormDetails(context, site, recipe.id, lessons, firm)

    @property
    def was_misled(self) -> bool:
        """Whether the planner has been told answers that the browser would not have given."""
        return self.searcher.misled and not self.distrusts_replay

    def distrust_replay(self) -> None:
        self.distrusts_replay = True
        self.searcher.keep_to_browser()

    def broken_pin(self) -> str:
        """The pin of the user's recipe that matched nothing, if any."""
        names = [column.name for column in self.columns]
        return self.reading.obeying.broken(
            names and [*names, *(self.details.names if self.details else ())]
        )

    def note(self, listing: Listing, query: Query) -> None:
        """Before a page is committed: a run that resumes has to read it the same way."""
        if not listing.rows:
            return
        self.key = self.key or self._choose_key(listing, query)
        if not self.key.given and not any(map(self.key.of, listing.rows)):
            self._consider_new_links(listing, query)
        browser_pages = self.searcher.pages_in_browser
        if listing.columns != self.columns or browser_pages >= 2 * self._browser_pages > 0:
            self.columns, self._browser_pages = listing.columns, browser_pages or 1
            self.write()

    def write(self) -> None:
        if self.key:
            learned: dict[str, Any] = {
                "run": self._context.run.id,
                "recipe": self.recipe.as_json(),
                "picked": sorted(self._picked),
                "key": asdict(self.key),
                "columns": list(map(asdict, self.columns)),
                "template": self.reading.reader.template,
                "lessons": self.searcher.lessons(),
                "distrusts_replay": self.distrusts_replay,
                "details": self.details and self.details.lessons,
                "profile": self._profile and self._profile.name,
                "next": self.reading.obeying.learned_next,
                "pins": self._context.job.pins.model_dump(mode="json", include={"columns"}),
                "matched": sorted(self.reading.obeying.matched),
            }
            self._context.run.update_form(self.recipe.id, recipe=learned)

    def _consider_new_links(self, listing: Listing, query: Query) -> None:
        """The key may have been chosen on an odd page. No earlier row has a new column's link."""
        if len(listing.columns) > len(self.columns) > 0:
            key, known = self._new_key(listing, query), {c.name for c in self.columns}
            if key.link and key.columns[0] not in known:
                self.key = key

    def _choose_key(self, listing: Listing, query: Query) -> Key:
        """The key of an earlier run is kept while it fits, so that ids hold."""
        given, names = self._context.job.key, {column.name for column in listing.columns}
        stored = self._context.earlier.key(self.recipe.id)
        if stored and not given and not stored["given"] and names >= set(stored["columns"]):
            return Key.from_json(stored)
        return self._new_key(listing, query)

    def _new_key(self, listing: Listing, query: Query) -> Key:
        fields = {field.name for field in self.recipe.form.fields} - {""}
        job, names = self._context.job, [column.name for column in listing.columns]
        if "key" not in job.arguments and (missing := missing_column("key: ", job.key, names)):
            raise PinError(missing)
        asked = (text.strip("*%").casefold() for _, texts in query.values for text in texts)
        key = choose_key(listing, self._context.job.key, fields, [text for text in asked if text])
        return replace(key, shows_date=shows_date(listing.rows, query.occasion))
