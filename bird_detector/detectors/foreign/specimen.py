"""A model under examination: what its graph shows, and what it gives for a trial image."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from ...spec.card import Card
from ...spec.errors import InputError
from ..devices import first_line, open_session
from ..graph import PIXELS, image_input, with_byte_input
from ..layouts.base import SIDE_INPUTS, Layout, Tensor, Tensors

_WEIGHTED = {"Conv", "Gemm", "MatMul", "ConvInteger", "MatMulInteger"}
_MAX_BOXES = 100_000


class Specimen:
    """It runs the model only when asked something that the graph does not declare, and then once."""

    def __init__(self, graph: onnx.ModelProto, path: Path, tile: int) -> None:
        self.graph, self.path = graph, path
        self.image = image_input(graph)
        self.size = self.image.height or tile, self.image.width or tile
        self.side_inputs = self._side_inputs()

    def _side_inputs(self) -> dict[str, Any]:
        given = {self.image.name, *(tensor.name for tensor in self.graph.graph.initializer)}
        inputs = {value.name: value.type.tensor_type for value in self.graph.graph.input if value.name not in given}
        if unknown := [name for name in inputs if name not in SIDE_INPUTS]:
            raise InputError(f"{self.path.name} also takes '{unknown[0]}'. Export it with the image as its only input.")
        return {
            name: {
                "type": helper.tensor_dtype_to_np_dtype(tensor.elem_type).name,
                "shape": [max(dim.dim_value, 0) for dim in tensor.shape.dim],
            }
            for name, tensor in inputs.items()
        }

    @functools.cached_property
    def shapes(self) -> Tensors:
        """The outputs, of which only the shapes and types mean anything."""
        blanks = {}
        for value in self.graph.graph.output:
            tensor = value.type.tensor_type
            shape = [dim.dim_value for dim in tensor.shape.dim]
            if len(shape) < 3 or min(shape[1:]) <= 0 or tensor.elem_type != onnx.TensorProto.FLOAT:
                return self.outputs
            blanks[value.name] = np.broadcast_to(np.float32(0), (1, *shape[1:]))
        return blanks

    @property
    def outputs(self) -> Tensors:
        return {value.name: self._trial[value.name] for value in self.graph.graph.output}

    @functools.cached_property
    def _trial(self) -> Tensors:
        card = Card(self.path.name, "", (), details={"inputs": self.side_inputs})
        graph = with_byte_input(self.graph, card)
        if self._scorer and self._scorer.output[0] not in (value.name for value in graph.graph.output):
            graph.graph.output.add(name=self._scorer.output[0])
        count = self.image.batch or 1
        try:
            pixels = np.random.default_rng(0).integers(0, 256, (count, *self.size, 3), np.uint8)
            session = open_session(graph.SerializeToString, "cpu")
            values = session.run(None, {PIXELS: pixels, **Layout.extra_inputs(card, count, self.size)})
        except InputError:
            raise
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            raise InputError(f"{self.path.name} does not run ({first_line(error)}). Export it again.") from error
        if not all(isinstance(value, np.ndarray) for value in values):
            raise InputError(f"{self.path.name} gives lists, not tensors. Export it by tracing.")
        return dict(zip((output.name for output in session.get_outputs()), values, strict=True))

    @functools.cached_property
    def operators(self) -> set[str]:
        return {node.op_type for node in self.graph.graph.node}

    def mentions(self, word: str) -> bool:
        """Whether a layer has this in its name."""
        return any(word in part.name for part in (*self.graph.graph.node, *self.graph.graph.initializer))

    @functools.cached_property
    def _makers(self) -> dict[str, onnx.NodeProto]:
        return {name: node for node in self.graph.graph.node for name in node.output}

    def _after_weights(self, inputs: int | None) -> Iterator[onnx.NodeProto]:
        """The steps from the scores back to the last layer, nearest first, through so many of each step's inputs."""
        real = [value for value in self.graph.graph.output if value.type.tensor_type.elem_type in (1, 10, 11)]
        scores = sorted(real, key=lambda value: len(value.type.tensor_type.shape.dim))[:1]
        waiting, seen = deque(value.name for value in scores if len(real) > 1), set()
        while waiting:
            name = waiting.popleft()
            node = self._makers.get(name)
            if node is not None and name not in seen and node.op_type not in _WEIGHTED:
                seen.add(name)
                waiting.extend(node.input[:inputs])
                yield node

    @functools.cached_property
    def _scorer(self) -> onnx.NodeProto | None:
        return next((node for node in self._after_weights(1) if node.op_type in ("Softmax", "Sigmoid")), None)

    def label_count(self) -> tuple[int, bool] | None:
        """For a model that gives finished labels: how many it has, and whether the background is one of them."""
        if self._scorer is None or self._trial[self._scorer.output[0]].ndim < 2:
            return None
        return self._trial[self._scorer.output[0]].shape[-1], self._scorer.op_type == "Softmax"

    def cut_after(self) -> int | None:
        """For a model whose outputs vary in length: the length at which it cuts them off."""
        for node in self._after_weights(None):
            if node.op_type == "Slice" and len(node.input) > 2:
                start, end = (self.constant(name) for name in node.input[1:3])
                if start is not None and end is not None and end.size == 1 and not start.any():
                    return int(end.item()) if 4 < end.item() < _MAX_BOXES else None
        return None

    def constant(self, name: str) -> Tensor | None:
        node = self._makers.get(name)
        if node is None:
            return next((numpy_helper.to_array(t) for t in self.graph.graph.initializer if t.name == name), None)
        if node.op_type in ("Unsqueeze", "Identity", "Cast"):
            return self.constant(node.input[0])
        is_tensor = node.op_type == "Constant" and node.attribute[0].name == "value"
        return numpy_helper.to_array(node.attribute[0].t) if is_tensor else None

    def pixel_mean(self) -> Tensor | None:
        """What a model that normalises inside subtracts from each channel."""
        first = next((node for node in self.graph.graph.node if node.op_type in {"Sub", *_WEIGHTED}), None)
        mean = self.constant(first.input[1]) if first is not None and first.op_type == "Sub" else None
        return mean.ravel() if mean is not None and mean.size == 3 else None
