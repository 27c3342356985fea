"""A camera on loopback, and a small scene for it to show."""

import contextlib
import socket
import threading
import time

import av

from bird_detector.imagery.simulate_sky import Flight, Sky, write_video

#: One bird crosses from left to right in the first 3 s, and another rises from 5 s to 8 s.
FLIGHTS = (Flight(0.5, 3, 20 + 40j, 100, 0, 80, 0.3), Flight(5, 8, 240 + 200j, -60j, 0, 80, 0.3))
SCENE = Sky(320, 240, seconds=9, seed=9001, birds=FLIGHTS, cloud=10, wind=3, rotor=0)
HTTP = b"HTTP/1.0 200 OK\r\n\r\n"


def film(path, sky=SCENE, **encoder):
    write_video((frame for frame, _ in sky.frames()), path, sky.fps, **encoder)
    return path


def frames_of(transport_stream):
    """The bytes of each frame of a .ts file that has no B-frames."""
    with av.open(str(transport_stream)) as container:
        starts = [packet.pos for packet in container.demux() if packet.size][1:]
    data = transport_stream.read_bytes()
    return [data[start:end] for start, end in zip([0, *starts], [*starts, len(data)], strict=True)]


class Camera(contextlib.AbstractContextManager):
    """Each connection gets the next session's chunks. After the last it goes away or, with ``stays``, falls silent."""

    def __init__(self, *sessions, head=HTTP, interval_s=0, stays=False):
        self._server = socket.create_server(("127.0.0.1", 0))
        self.host = f"127.0.0.1:{self._server.getsockname()[1]}"
        self.requests, self.sent = [], []  #: and when each chunk was due
        self._closed = threading.Event()
        threading.Thread(target=self._serve, args=(sessions, head, interval_s, stays), daemon=True).start()

    def _serve(self, sessions, head, interval_s, stays):
        with contextlib.suppress(OSError), self._server:
            for chunks in sessions:
                with self._server.accept()[0] as connection:
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self.requests.append(connection.recv(65536) if head else b"")
                    connection.sendall(head)
                    start = time.monotonic()
                    for number, chunk in enumerate(chunks):
                        self.sent.append(start + number * interval_s)
                        self._closed.wait(self.sent[-1] - time.monotonic())
                        connection.sendall(chunk)
                    if stays and chunks is sessions[-1]:
                        self._closed.wait()

    def __exit__(self, *_):
        self._closed.set()
        with contextlib.suppress(OSError):
            self._server.shutdown(socket.SHUT_RDWR)
