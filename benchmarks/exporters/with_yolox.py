from functools import partial

import torch
from yolox.data.data_augment import preproc
from yolox.exp import Exp
from yolox.utils import postprocess

from .common import LOW, NAMES, SIDE, enliven, main, photo, record


def case(name, decoded):
    """Exported as its tools/export_onnx.py does, which calls a function that PyTorch no longer has."""
    design = Exp()
    design.depth, design.width, design.num_classes = 0.33, 0.25, len(NAMES)
    network = design.get_model()
    image = torch.from_numpy(preproc(photo()[..., ::-1].copy(), (SIDE, SIDE))[0])[None]
    for classes, boxes in zip(network.head.cls_preds, network.head.reg_preds, strict=True):
        classes.bias.data.fill_(2)
        boxes.bias.data[2:] = 1
    enliven(network, lambda: network(image), network.head.obj_preds)
    with torch.no_grad():
        found = postprocess(network(image), len(NAMES), LOW, 0.5, class_agnostic=True)[0]
    network.head.decode_in_inference = decoded
    torch.onnx.export(network, image, f"{name}.onnx", input_names=["images"], output_names=["output"], dynamo=False)
    labels = [NAMES[int(label)] for label in found[:, 6]]
    options = {"classes": NAMES, "layout": "yolox-decoded" if decoded else "auto"}
    record(name, f"{name}.onnx", found[:, :4], found[:, 4] * found[:, 5], labels, nms_iou=0.5, importing=options)


if __name__ == "__main__":
    main({"yolox": partial(case, decoded=False), "yolox-decoded": partial(case, decoded=True)})
