"""A live stream, which is joined again when it drops. Its address may hold a password, and is never shown."""

from __future__ import annotations

import collections
import contextlib
import datetime as dt
import threading
import time
import urllib.parse
from collections.abc import Callable, Iterator
from typing import Any

import av
from av.container import InputContainer

from ..spec.errors import InputError
from ..spec.messages import log
from .video import BARE, CONTAINERS, Clip, Decoded, Timeline, evenly, open_container, pictures, usual_interval

#: What FFmpeg may use for each kind of address. None of them reaches a file.
PROTOCOLS = {
    "rtsp": "tcp",
    "rtsps": "tcp,tls",
    "rtmp": "rtmp,tcp",
    "rtmps": "rtmps,tcp,tls",
    "http": "http,https,tcp,tls",
    "https": "https,tcp,tls",
    "tcp": "tcp",
    "udp": "udp",
}
SILENCE_S = 10.0  #: a stream that sends nothing for this long has dropped
_RETRY_S = 0.5
_BEHIND_S = 0.5  #: a frame that has waited longer gives way to a newer one
_WAITING_PIXELS = 150_000_000  #: of the frames that may wait to be searched


class Stream(Clip):
    live = True

    def __init__(self, address: str, fps: float | None = None, patience_s: float = 60) -> None:
        """It connects at once, and reads on in a thread until it is closed."""
        scheme, _, rest = address.strip().partition("://")
        self._scheme, self._fps, self._patience_s = scheme.lower(), fps, patience_s
        if self._scheme not in PROTOCOLS:
            raise InputError(f"A stream's address cannot start with {scheme}://. Use one of: {', '.join(PROTOCOLS)}.")
        self._address = f"{self._scheme}://{rest}"
        self.name = f"{self._scheme}://{_host(self._address)}"
        self._waiting: collections.deque[Decoded | None] = collections.deque()
        self._change = threading.Condition()
        self._closed = self._ended = False
        self._failure: Exception | None = None
        try:
            container = self._connect()
        except (av.FFmpegError, OSError) as error:
            raise InputError(
                f"{self.name} gives no video that can be read ({error.strerror}). Check the address, the password and "
                "the network. Playlists, such as HLS, are not read."
            ) from None
        self.interval_s = 1 / fps if fps else min(max(usual_interval(container), 0.01), 10)
        self._origin = time.monotonic()  #: the moment of the first frame
        self._reader = threading.Thread(target=self._read, args=[container], daemon=True)
        self._reader.start()
        with self._change:
            self._change.wait_for(lambda: self._waiting or self._ended, 3 * SILENCE_S)
        if not (first := next(iter(self._waiting), None)):
            self.close()
            raise InputError(f"{self.name} sends no frame that can be read. Check the camera's settings.")
        self.size = first.picture.width, first.picture.height

    def close(self) -> None:
        with self._change:
            self._closed = True
            self._change.notify_all()
        self._reader.join(1)

    def _connect(self) -> InputContainer:
        options = {
            "protocol_whitelist": PROTOCOLS[self._scheme],
            "format_whitelist": "rtsp" if self._scheme.startswith("rtsp") else f"{CONTAINERS},mpjpeg,jpeg_pipe",
            "rtsp_transport": "tcp",
            "analyzeduration": "200000",  # microseconds, during which no frame is given out
            "fpsprobesize": "0",
            "max_packet_size": "16000000",  # or MPEG-TS gives a frame of over 200 kB in pieces
            "fflags": "" if self._scheme.startswith("rtsp") else "+noparse",  # see _whole_frames
        }
        # FFmpeg's own limits, since PyAV's call back into Python, which crashes if that is exiting meanwhile.
        limits = ["rw_timeout"] if self._scheme.startswith("rtmp") else ["rw_timeout", "timeout"]
        return open_container(self._address, options | dict.fromkeys(limits, f"{SILENCE_S * 1e6:.0f}"))

    def _read(self, container: InputContainer | None) -> None:
        timeline = Timeline(self)
        try:
            while container:
                with container:
                    is_recording = bool(container.duration)
                    last = timeline.index
                    try:
                        self._follow(container, timeline)
                    except (av.FFmpegError, OSError):
                        is_recording = False
                if is_recording or self._closed or timeline.index < 0:
                    break
                if timeline.index > last:
                    log.warning("%s dropped at %.2f s. Trying to reconnect.", self.name, timeline.time_s)
                    give_up = time.monotonic() + self._patience_s
                timeline.lose("was out of reach")
                self._put(None)
                container = self._reconnect(give_up)
        except Exception as error:
            self._failure = error
        finally:
            with self._change:
                self._ended = True
                self._change.notify_all()

    def _follow(self, container: InputContainer, timeline: Timeline) -> None:
        joined, is_bare = False, container.format.name in BARE
        every = pictures(container, _whole_frames(container))
        if self._fps:
            every = evenly(every, 1 / self._fps, None if is_bare else usual_interval(container))
        for shown in every:
            if self._closed:
                return
            if not joined and not shown.picture:  # a stream is joined between key frames
                continue
            now = time.monotonic()
            if shown.stamp_s is None or (is_bare and not self._fps):
                shown = shown._replace(stamp_s=now)
            if not joined and timeline.index < 0:
                self._origin, self.started = now, dt.datetime.now().astimezone()
            elif not joined:  # the camera's clock may have started again, so ours measures the break
                timeline.offset_s = now - self._origin - (shown.stamp_s or 0)
            joined = True
            for decoded in timeline.place(shown):
                self._put(decoded)

    def _reconnect(self, give_up: float) -> InputContainer | None:
        while time.monotonic() < give_up:
            with self._change:
                if self._change.wait_for(lambda: self._closed, _RETRY_S):
                    return None
            with contextlib.suppress(av.FFmpegError, OSError):
                return self._connect()
        log.warning("%s did not come back within %g s (--reconnect), so the watch ends.", self.name, self._patience_s)
        self.skipped += 1
        return None

    def _put(self, decoded: Decoded | None) -> None:
        room = max(_WAITING_PIXELS // (decoded.picture.width * decoded.picture.height), 2) if decoded else float("inf")
        with self._change:
            self._change.wait_for(lambda: len(self._waiting) < room or self._closed)
            self._waiting.append(decoded)
            self._change.notify_all()

    def decoded(self, stopped: Callable[[], bool] = bool) -> Iterator[Decoded | None]:
        given_s, warned = 0.0, False
        while not stopped():
            with self._change:
                if not self._change.wait_for(lambda: self._waiting or self._ended, 0.1):
                    continue
                if not self._waiting:
                    break
                decoded = self._waiting.popleft()
                newer = next(iter(self._waiting), None)
                self._change.notify_all()
            late = decoded and time.monotonic() - self._origin - decoded.time_s > _BEHIND_S
            if decoded and late and newer and decoded.index and newer.time_s - given_s < _BEHIND_S:
                if not warned:
                    log.warning("The search is behind the stream, so some frames are passed over.")
                warned = True
                continue
            given_s = decoded.time_s if decoded else given_s
            yield decoded
        if self._failure:
            raise self._failure


def _whole_frames(container: InputContainer) -> Iterator[av.Packet]:
    """FFmpeg's parser holds each frame until the next begins, so it is used only where packets are not whole frames."""
    stream: Any = container.streams.best("video")
    in_pieces, last = container.format.name in ("h264", "hevc", "mjpeg", "jpeg_pipe", "m4v", "mpeg"), None
    for packet in container.demux(stream):
        in_pieces |= container.format.name == "mpegts" and bool(packet.size) and packet.pts in (None, last)
        if in_pieces:
            for whole in stream.codec_context.parse(bytes(packet) or None):
                whole.pts, last = last, None
                yield whole
        if not in_pieces or not packet.size:
            yield packet
        last = last if packet.pts is None else packet.pts


def _host(address: str) -> str:
    """Cameras take passwords before the host, in the path and in the query, so only the host may be shown."""
    with contextlib.suppress(ValueError):
        parts = urllib.parse.urlsplit(address)
        if parts.hostname and address.count("@") == parts.netloc.count("@"):
            return parts.hostname + (f":{parts.port}" if parts.port else "")
    raise InputError(
        "The stream's address cannot be read. Give it as rtsp://host:554/path, with any user:password and an @ before "
        "the host. In a password or a path, write / as %2F, ? as %3F, # as %23 and @ as %40."
    )
