"""Our two download handlers: the browser's, and HTTPS with a user's CA file for one host."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.httpobj import urlparse_cached
from scrapy_playwright.provider import PlaywrightBrowserProvider
from twisted.internet.ssl import Certificate, optionsForClientTLS, trustRootFromCertificates
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer  # type: ignore[import-untyped]

from deepcrawl.defaults import merge
from deepcrawl.errors import InputError
from deepcrawl.navigation.site import Site
from deepcrawl.runtime import Runtime


class PooledBrowser(PlaywrightBrowserProvider):
    """scrapy-playwright is handed pages from our pool, so it needs no browser of its own."""

    async def start(self) -> None:
        return


def trust_certificates(settings: BaseSettings, path: str | None, sites: Sequence[Site]) -> None:
    """Apply `-a ca=`, which is for the first site's host, and the setting for other hosts."""
    if path:
        read_certificates(path)
        merge(settings, "DEEPCRAWL_CA_FILES", {urlsplit(sites[0].url).hostname or "": path})
    if settings.getdict("DEEPCRAWL_CA_FILES"):
        merge(settings, "DOWNLOAD_HANDLERS", {"https": f"{__name__}.TrustingHandler"})


def read_certificates(path: str) -> list[Any]:
    try:
        found = x509.load_pem_x509_certificates(Path(path).expanduser().read_bytes())
    except OSError as error:
        raise InputError(f"The CA file {path} cannot be read: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"The CA file {path} holds no PEM certificate.") from None
    return [Certificate.loadPEM(certificate.public_bytes(Encoding.PEM)) for certificate in found]


@implementer(IPolicyForHTTPS)
class _PerHostTrust:
    def __init__(self, usual: Any, files: dict[str, str]) -> None:
        self._usual = usual
        self._roots = {h: trustRootFromCertificates(read_certificates(p)) for h, p in files.items()}

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:
        if root := self._roots.get(hostname.decode()):
            return optionsForClientTLS(hostname.decode(), trustRoot=root)
        return self._usual.creatorForNetloc(hostname, port)


class TrustingHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._files: dict[str, str] = crawler.settings.getdict("DEEPCRAWL_CA_FILES")
        self._pool_of_tabs = Runtime.of(crawler).pool
        self._contextFactory = _PerHostTrust(self._contextFactory, self._files)

    async def download_request(self, request: Request) -> Response:
        response = await super().download_request(request)
        if response.certificate and urlparse_cached(request).hostname in self._files:
            # Chromium takes no CA file, so it is told to accept the key that was verified here.
            key = x509.load_der_x509_certificate(response.certificate.dump()).public_key()
            info = key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
            self._pool_of_tabs.trusted_keys.add(b64encode(sha256(info).digest()).decode())
        return response
