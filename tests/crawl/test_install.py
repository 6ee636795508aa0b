"""From a git address to a wheel to a new environment, with the checkout out of sight."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

from tests.catalogue import Catalogue
from tests.crawling import ROOT, assert_each_row_once, logged, read_lines

SOURCES = ("deepcrawl", "spiders", "middlewares", "pipelines")


def run(folder, *words):
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_an_installed_wheel_is_whole_and_crawls(tmp_path):
    clone, home = tmp_path / "clone", tmp_path / "environment"
    for name in SOURCES:
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    sources = {p.relative_to(clone).as_posix() for p in clone.rglob("*") if p.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, clone)
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.org")
    for words in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "-m", "All")):
        run(clone, *git, *words)
    pip, offline = (sys.executable, "-m", "pip"), ("--no-index", "--no-deps")
    run(tmp_path, *pip, "wheel", *offline, "--no-build-isolation", f"git+{clone.as_uri()}")
    (wheel,) = tmp_path.glob("*.whl")
    packed = {name for name in ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == {f"deepcrawl/{name.removeprefix('deepcrawl/')}" for name in sources}

    venv.create(home)
    run(tmp_path, *pip, "--python", home, "install", *offline, "--no-compile", wheel)
    # The libraries are borrowed. A folder named this way does not bring its editable installs.
    own = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    (own / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    site, command = Catalogue(), Path(sysconfig.get_path("scripts", "venv", {"base": home}))
    with logged(site) as (url, _):
        words = ("crawl", "forms", "-a", f"url={url}", "-O", "out.jsonl")
        said = run(tmp_path, command / "deepcrawl", *words)
    assert "Warning" not in said
    assert_each_row_once(read_lines(tmp_path / "out.jsonl"), site.rows())
