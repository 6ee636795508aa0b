import psutil

from tests.crawling import assert_each_row_once, crawl, logged
from tests.scripted.handmade import Signed


class Deadly(Signed):
    """It is harvested in the browser, which it kills when asked for its third and sixth page."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.fatal = {3, 6}
        self.killed = 0

    def on_api(self, request):
        if "sec-fetch-mode" in request.headers and request.number("page", 1) in self.fatal:
            self.fatal.remove(request.number("page", 1))
            (crawler,) = (
                p for p in psutil.Process().children() if str(self.folder) in " ".join(p.cmdline())
            )
            for process in crawler.children(recursive=True):
                if "chrom" in process.name().lower() or "headless" in process.name():
                    process.kill()
                    self.killed += 1
        return super().on_api(request)


def test_killing_chromium_loses_no_row(tmp_path):
    site = Deadly(tmp_path)
    with logged(site) as (url, _):
        result = crawl(tmp_path, url=url)
    assert site.killed >= 2
    assert (result.status, result.form["status"]) == (0, "complete"), result.log
    assert "Traceback" not in result.log
    assert_each_row_once(result.records, site.rows())
