"""The user's way to the internet: QGIS's proxy, and the package index that they have set for uv or pip."""

from __future__ import annotations

import configparser
import os
import sys
from pathlib import Path
from urllib.parse import quote, urlsplit

from qgis.core import QgsBlockingNetworkRequest, QgsFeedback, QgsNetworkAccessManager
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtNetwork import QNetworkProxy, QNetworkRequest

from ...spec.errors import BirdDetectorError
from ..text import tr
from .process import Cancelled

PYPI = "https://pypi.org/simple"


def proxy_variables() -> dict[str, str]:
    """QGIS's proxy as other programs take it. With none, or the system's, they find their own way."""
    manager = QgsNetworkAccessManager.instance()
    proxy, types = manager.fallbackProxy(), QNetworkProxy.ProxyType
    if not proxy.hostName() or proxy.type() in (types.DefaultProxy, types.NoProxy):
        return {}
    scheme = "socks5h" if proxy.type() == types.Socks5Proxy else "http"
    login = f"{quote(proxy.user(), safe='')}:{quote(proxy.password(), safe='')}@" if proxy.user() else ""
    address = f"{scheme}://{login}{proxy.hostName()}:{proxy.port()}"
    direct = [urlsplit(url).hostname or url for url in [*manager.noProxyList(), *manager.excludeList()] if url]
    variables = {"HTTP_PROXY": address, "HTTPS_PROXY": address, "NO_PROXY": ",".join(direct)}
    if sys.platform != "win32":  # where names have a case, programs differ in which they prefer
        variables.update({name.lower(): value for name, value in variables.items()})
    return variables


def configured_index() -> str:
    """The index that the user's environment variables or pip's files name, if any."""
    for name in "UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL":
        if os.environ.get(name):
            return os.environ[name]
    home, variable = Path.home(), os.environ.get
    files = [  # the later wins, as in pip
        Path(variable("PROGRAMDATA", "/"), "pip/pip.ini"),
        Path("/Library/Application Support/pip/pip.conf"),
        Path("/etc/xdg/pip/pip.conf"),
        Path("/etc/pip.conf"),
        home / "pip/pip.ini",
        home / ".pip/pip.conf",
        Path(variable("APPDATA", home), "pip/pip.ini"),
        home / "Library/Application Support/pip/pip.conf",
        Path(variable("XDG_CONFIG_HOME", home / ".config"), "pip/pip.conf"),
        Path(variable("PIP_CONFIG_FILE", os.devnull)),
    ]
    config = configparser.RawConfigParser(strict=False)
    try:
        config.read(files)
    except (configparser.Error, UnicodeError) as error:
        raise BirdDetectorError(tr("pip's settings cannot be read. Correct that file: {}").format(error)) from error
    found = (config.get(part, key, fallback="") for part in ("install", "global") for key in ("index-url", "index_url"))
    return next(filter(None, found), "")


def download(url: str, feedback: QgsFeedback) -> bytes:
    """Fetch through QGIS, with its proxy and its certificates."""
    request, fetcher = QNetworkRequest(QUrl(url)), QgsBlockingNetworkRequest()
    request.setRawHeader(b"Accept", b"text/html, */*;q=0.1")
    failure = fetcher.get(request, True, feedback)
    if feedback.isCanceled():
        raise Cancelled
    if failure != QgsBlockingNetworkRequest.ErrorCode.NoError:
        message = tr(
            "Nothing could be downloaded from {} ({}). Check the connection and the proxy under Settings > Options > "
            "Network, or install from a folder of wheels."
        )
        cause = fetcher.errorMessage().replace(QUrl(url).userInfo() + "@", "")
        raise BirdDetectorError(message.format(QUrl(url).host(), cause))
    return bytes(fetcher.reply().content())
