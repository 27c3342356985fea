"""Edits to a model's graph, so that every model takes the same input: RGB bytes as (batch, height, width, 3)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ..spec.card import Card
from ..spec.errors import InputError

PIXELS = "bird_detector/pixels"
MAX_TILE = 8192
_MAX_BATCH = 128


@dataclass(frozen=True)
class ImageInput:
    """The input that takes the image. A size of None is free."""

    name: str
    element: int
    axes: str  #: such as "NCHW"
    batch: int | None
    channels: int
    height: int | None
    width: int | None


def image_input(graph: onnx.ModelProto) -> ImageInput:
    weights = {tensor.name for tensor in graph.graph.initializer}
    for value in sorted(graph.graph.input, key=lambda value: len(value.type.tensor_type.shape.dim) != 4):
        tensor = value.type.tensor_type
        shape = [dim.dim_value if dim.dim_value > 0 else None for dim in tensor.shape.dim]
        if value.name not in weights and len(shape) in (3, 4):
            last = shape[-1] in (1, 3) and shape[-3] not in (1, 3)
            axes = ("NHWC" if last else "NCHW")[-len(shape) :]
            size = dict(zip(axes, shape, strict=True))
            count, height, width = (size.get(axis) or 1 for axis in "NHW")
            if max(height, width) > MAX_TILE or count > _MAX_BATCH or count * height * width > MAX_TILE**2:
                raise InputError(
                    f"The model's input is larger than {_MAX_BATCH} images, or than one of {MAX_TILE} px in all. "
                    "Export it smaller."
                )
            return ImageInput(
                value.name, tensor.elem_type, axes, size.get("N", 1), size["C"] or 3, size["H"], size["W"]
            )
    raise InputError("The model takes no image. Choose an object detector.")


def fix_input(graph: onnx.ModelProto, batch: int | None, side: int | None) -> None:
    """Give these sizes to the image input's free axes."""
    image = image_input(graph)
    declared = next(value for value in graph.graph.input if value.name == image.name)
    for axis, dim in zip(image.axes, declared.type.tensor_type.shape.dim, strict=True):
        if dim.dim_value <= 0 and (size := {"N": batch, "H": side, "W": side}.get(axis)):
            dim.dim_value = size


def with_byte_input(graph: onnx.ModelProto, card: Card, size: tuple[int, int] | None = None) -> onnx.ModelProto:
    """A copy that converts and normalises the pixels itself, on the device. ``size`` fixes its height and width."""
    image = image_input(graph)
    if image.channels not in (1, 3):
        raise InputError(f"The model takes {image.channels} channels. Choose one for RGB or grey images.")
    edited = onnx.ModelProto()
    edited.CopyFrom(graph)
    nodes: list[onnx.NodeProto] = []

    def step(operator: str, *constants: np.ndarray, **attributes: object) -> None:
        name = f"{PIXELS}/{len(nodes)}"
        tensors = [numpy_helper.from_array(constant, f"{name}/{i}") for i, constant in enumerate(constants)]
        edited.graph.initializer.extend(tensors)
        inputs = [nodes[-1].output[0] if nodes else PIXELS, *(tensor.name for tensor in tensors)]
        nodes.append(helper.make_node(operator, inputs, [name], **attributes))  # type: ignore[arg-type]

    as_it_is = (image.element, image.axes, image.channels, card.channels) == (TensorProto.UINT8, "NHWC", 3, "RGB")
    if not as_it_is:
        # One 1 x 1 convolution reorders the channels, or makes grey, and normalises.
        order = [[0.299, 0.587, 0.114]] if image.channels == 1 else np.eye(3)[["RGB".index(c) for c in card.channels]]
        scale, mean, std = (1, (0,), (1,)) if image.element == TensorProto.UINT8 else (card.scale, card.mean, card.std)
        means, stds = np.resize(mean, image.channels), np.resize(std, image.channels)
        weight = np.asarray(order) * scale / stds[:, None]
        step("Cast", to=TensorProto.FLOAT)
        step("Transpose", perm=[0, 3, 1, 2])
        if card.channels == "RGB" and image.channels == 3:  # plain arithmetic is quicker where it is enough
            step("Mul", weight.diagonal().astype(np.float32).reshape(3, 1, 1))
            if means.any():
                step("Sub", (means / stds).astype(np.float32).reshape(3, 1, 1))
        else:
            step("Conv", weight.astype(np.float32)[..., None, None], (-means / stds).astype(np.float32))
        if image.axes.endswith("C"):
            step("Transpose", perm=[0, 2, 3, 1])
        if "N" not in image.axes:
            step("Gather", np.array(0, np.int64), axis=0)
        if image.element != TensorProto.FLOAT:
            step("Cast", to=image.element)
    step("Identity")
    nodes[-1].output[0] = image.name

    height, width = size or (image.height, image.width)
    shape = [image.batch or "batch", height or "height", width or "width", 3]
    declared = next(value for value in edited.graph.input if value.name == image.name)
    declared.CopyFrom(helper.make_tensor_value_info(PIXELS, TensorProto.UINT8, shape))
    for node in reversed(nodes):
        edited.graph.node.insert(0, node)
    return edited


def in_half_precision(graph: onnx.ModelProto) -> onnx.ModelProto:
    from onnxruntime.transformers.float16 import convert_float_to_float16

    return convert_float_to_float16(graph, keep_io_types=True)
