"""Small servers on loopback: map tiles cut from a raster, and a package index made of a folder of wheels."""

import base64
import contextlib
import hashlib
import io
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import rasterio
from PIL import Image
from rasterio.enums import Resampling
from rasterio.transform import Affine
from rasterio.vrt import WarpedVRT

HALF_WORLD = 20037508.342789244
PROXY_LOGIN = "zoe:p@ss word"


class Handler(BaseHTTPRequestHandler):
    def reply(self, body: bytes, kind: str = "text/html", status: int = 200, **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": str(len(body)), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body * (self.command != "HEAD"))

    def log_message(self, *arguments: object) -> None:
        pass


@contextlib.contextmanager
def serve(handler: type[Handler]) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def tiles(raster: Path) -> type[Handler]:
    class Tiles(Handler):
        def do_GET(self) -> None:
            zoom, column, row = map(int, self.path.strip("/").split("/"))
            side = 2 * HALF_WORLD / 2**zoom
            grid = Affine(side / 256, 0, column * side - HALF_WORLD, 0, -side / 256, HALF_WORLD - row * side)
            warp = {"crs": "EPSG:3857", "transform": grid, "width": 256, "height": 256}
            with rasterio.open(raster) as source, WarpedVRT(source, resampling=Resampling.bilinear, **warp) as tile:
                picture = io.BytesIO()
                Image.fromarray(tile.read([1, 2, 3]).transpose(1, 2, 0)).save(picture, "PNG", compress_level=1)
            self.reply(picture.getvalue(), "image/png")

    return Tiles


def index(wheels: Path, stalled: Path) -> type[Handler]:
    """/simple is an index. /stall/simple is one that never sends SciPy, and makes the file ``stalled`` when asked.

    As a proxy it wants a login, and answers for any address by itself.
    """

    class Index(Handler):
        def do_GET(self) -> None:
            login = f"Basic {base64.b64encode(PROXY_LOGIN.encode()).decode()}"
            if urlsplit(self.path).netloc and self.headers["Proxy-Authorization"] != login:
                self.reply(b"", status=407, Proxy_Authenticate='Basic realm="office"')
                return
            *_, folder, name = unquote(urlsplit(self.path).path).rstrip("/").split("/")
            if folder == "simple":
                files = [
                    file for file in wheels.iterdir() if file.name.lower().startswith(f"{name.replace('-', '_')}-")
                ]
                links = (f'<a href="../../files/{file.name}#sha256={_digest(file)}">{file.name}</a>' for file in files)
                self.reply("".join(links).encode())
            elif "/stall/" in self.path and name.startswith("scipy"):
                stalled.touch()
                self.rfile.read()  # until the client has gone
            else:
                self.reply((wheels / name).read_bytes(), "application/octet-stream")

        do_HEAD = do_GET

    return Index


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
