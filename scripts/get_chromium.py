"""Makes sure that there is a Chromium: one on PATH, Playwright's own, or the system's."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from deepcrawl.browser.chromium import find_chromium

FROM_APT = [
    "sh",
    str(Path(__file__).with_name("system_install.sh")),
    "chromium-headless-shell",
    "fonts-liberation",
]
FROM_PLAYWRIGHT = [sys.executable, "-m", "playwright", "install", "chromium"]


def has_chromium() -> bool:
    if find_chromium():
        return True
    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


def main() -> None:
    if has_chromium():
        return
    # Root's bare machine lacks the libraries that Playwright's build needs; apt brings them.
    as_root = shutil.which("apt-get") and os.geteuid() == 0
    for command in [FROM_APT, FROM_PLAYWRIGHT] if as_root else [FROM_PLAYWRIGHT, FROM_APT]:
        print("Installing Chromium:", " ".join(command), flush=True)
        if subprocess.run(command, check=False).returncode == 0 and has_chromium():
            return
    sys.exit("Chromium could not be installed. Put one on PATH, then try again.")


if __name__ == "__main__":
    main()
