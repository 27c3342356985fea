"""Reading an ONNX file that anyone may have written."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError, Message
from onnx.external_data_helper import load_external_data_for_tensor, uses_external_data

from ..spec.errors import InputError

MAX_BYTES = 2_000_000_000  #: ONNX's own limit for a model in one piece


def read_onnx(path: Path) -> tuple[onnx.ModelProto, str]:
    """The model with all its weights inside, so that nothing reads a file for it later; and its SHA-256."""
    try:
        check_size(path, path.stat().st_size)
        data = path.read_bytes()
        graph = onnx.load_model_from_string(data)
        if not graph.graph.output:
            raise DecodeError
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check that you may open it.") from error
    except DecodeError as error:
        raise InputError(
            f"{path.name} is not an ONNX model, or is incomplete. Choose an .onnx file, or convert weights with "
            "import-model."
        ) from error
    digest, size = hashlib.sha256(data), len(data)
    if b"location" in data:  # or else no weights lie in other files, and a large graph need not be walked
        for tensor in filter(uses_external_data, _tensors(graph)):
            _take_in(tensor, path, size)
            digest.update(weights := tensor.raw_data)
            size += len(weights)
    return graph, digest.hexdigest()


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path.name} is over {MAX_BYTES // 10**9} GB. Choose a smaller model.")


def _tensors(message: Message) -> Iterator[onnx.TensorProto]:
    """Every tensor at any depth: in attributes, subgraphs, functions and sparse tensors too."""
    if isinstance(message, onnx.TensorProto):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for child in [value] if isinstance(value, Message) else value:
                yield from _tensors(child)


def _take_in(tensor: onnx.TensorProto, path: Path, size_so_far: int) -> None:
    folder = path.absolute().parent.resolve()
    entries = {entry.key: entry.value for entry in tensor.external_data}
    location = str(entries.get("location", ""))
    try:
        # Before the disk is touched: on Windows, to look at a network path is to connect to it.
        file = None if Path(location).anchor or ".." in Path(location).parts else (folder / location).resolve()
        if file is None or not file.is_relative_to(folder):
            raise InputError(
                f"{path.name} wants weights from outside its folder ({location}), which is not allowed. "
                "Export it as one file."
            )
        check_size(path, size_so_far + int(entries.get("length") or file.stat().st_size))
        del tensor.external_data[:]
        for key in entries.keys() & {"location", "offset", "length"}:
            tensor.external_data.add(key=key, value=entries[key])
        load_external_data_for_tensor(tensor, str(folder))
    except (OSError, ValueError, onnx.checker.ValidationError) as error:
        raise InputError(
            f"{path.name} keeps its weights in '{location}', which is missing or damaged. Copy that file beside it."
        ) from error
    tensor.data_location = onnx.TensorProto.DEFAULT
    del tensor.external_data[:]
