"""What a schedule remembers of one job: how far it has got, and each run's log and outcome."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from deepcrawl.files import replacing


@dataclass(frozen=True, slots=True)
class Outcome:
    job: str
    slot: str
    status: int  # the crawl's exit status
    run: int | None  # in the store
    records: int
    published: bool
    export: str | None
    log: str
    problems: list[str]
    files: list[str] = field(default_factory=list)  # the export, and its lists beside it


class Journal:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder.absolute()
        self._mark = folder / "handled"

    def handled(self) -> datetime | None:
        """The time up to which every slot has been run or passed over."""
        try:
            return datetime.fromisoformat(self._mark.read_text("utf-8").strip()).astimezone(UTC)
        except FileNotFoundError, ValueError:
            return None

    def mark_handled(self, time: datetime) -> None:
        _replace(self._mark, time.isoformat())

    def file(self, slot: datetime, ending: str) -> Path:
        return self.folder / f"{slot:%Y-%m-%dT%H%M%SZ}.{ending}"

    def write(self, slot: datetime, outcome: Outcome) -> None:
        _replace(self.file(slot, "outcome.json"), json.dumps(asdict(outcome), indent=2))

    def prune(self, keep: int) -> None:
        """Failures do not count, so that a run of them pushes out no good export."""
        files = sorted(self.folder.glob("*.outcome.json"))
        outcomes = {file: Outcome(**json.loads(file.read_bytes())) for file in files}
        good = [file for file in files if outcomes[file].published]
        kept = {name for file in good[-keep:] for name in outcomes[file].files}
        for name in {name for file in good[:-keep] for name in outcomes[file].files} - kept:
            Path(name).unlink(missing_ok=True)
        if len(good) >= keep:
            oldest_kept = good[-keep].name.partition(".")[0]
            for file in self.folder.glob("*Z.*"):
                if file.name < oldest_kept:
                    file.unlink()


def _replace(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
