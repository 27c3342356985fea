from functools import partial
from pathlib import Path

import torch
import yolov5
from yolov5.export import export_onnx
from yolov5.models.yolo import DetectionModel
from yolov5.utils.general import non_max_suppression

from .common import LOW, NAMES, as_tensor, enliven, main, photo, record


def case(name, names):
    network = DetectionModel(Path(yolov5.__file__).with_name("models") / "yolov5n.yaml", nc=len(names))
    network.names = dict(enumerate(names))
    head, image = network.model[-1], as_tensor(photo())
    head.anchors /= 4  # small boxes, as birds have
    for layer in head.m:
        layer.bias.data.view(head.na, -1)[:, 5:] = 2
    enliven(network, lambda: network(image), head.m, rows=slice(4, None, head.no))
    with torch.no_grad():
        found = non_max_suppression(network(image)[0], LOW, 0.5, agnostic=True)[0]
    head.export = True
    path, _ = export_onnx(network, image, Path(name), opset=17, dynamic=False, simplify=False)
    record(name, path, found[:, :4], found[:, 4], [names[int(label)] for label in found[:, 5]], nms_iou=0.5)


if __name__ == "__main__":
    torch.onnx.export = partial(torch.onnx.export, dynamo=False)  # the exporter of its day
    main({"yolov5": partial(case, names=NAMES), "yolov5-one-class": partial(case, names=NAMES[:1])})
