"""The script that every page of ours starts with."""

import json
from functools import cache
from importlib.resources import files

from deepcrawl.lexicon import table

_PARTS = ("activity.js", "controls.js", "widgets.js", "entry.js")
CALL = "call => window.__deepcrawl(call)"


@cache
def init_script() -> str:
    folder = files("deepcrawl.browser") / "inpage"
    body = "\n".join((folder / part).read_text(encoding="utf-8") for part in _PARTS)
    return f"(() => {{\nconst WORDS = {json.dumps(table('widgets'))};\n{body}\n}})();"
