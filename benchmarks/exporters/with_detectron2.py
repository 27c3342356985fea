import sys
import types
from functools import partial

import torch
from detectron2 import model_zoo
from detectron2.modeling import build_model

from .common import NAMES, enliven, main, photo, record

sys.modules["detectron2.export.api"] = types.ModuleType("api")  # it needs Caffe2, which PyTorch no longer has
from detectron2.export import TracingAdapter  # noqa: E402


def case(name, design, channels):
    """Traced as its tools/deploy/export_model.py does."""
    config = model_zoo.get_config(f"COCO-Detection/{design}.yaml")
    settings = config.MODEL
    settings.DEVICE, settings.RESNETS.NORM, settings.BACKBONE.FREEZE_AT = "cpu", "BN", 0
    settings.ROI_HEADS.NUM_CLASSES = settings.RETINANET.NUM_CLASSES = len(NAMES)
    if channels == "RGB":
        settings.PIXEL_MEAN = settings.PIXEL_MEAN[::-1]
    network = build_model(config)
    pixels = photo() if channels == "RGB" else photo()[..., ::-1]
    inputs = [{"image": torch.from_numpy(pixels.copy()).permute(2, 0, 1).float()}]
    if hasattr(network, "roi_heads"):
        scorer = network.roi_heads.box_predictor.cls_score
        scorer.weight.data[-1] = 0
        enliven(network, lambda: network(inputs), [scorer], rows=slice(-1))
        adapter = TracingAdapter(
            network, inputs, lambda model, images: [{"instances": model.inference(images, do_postprocess=False)[0]}]
        )
    else:
        enliven(network, lambda: network(inputs), [network.head.cls_score])
        adapter = TracingAdapter(network, inputs)
    with torch.no_grad():
        found = network(inputs)[0]["instances"]
        torch.onnx.export(adapter.eval(), (inputs[0]["image"],), f"{name}.onnx", opset_version=16, dynamo=False)
    labels = [NAMES[label] for label in found.pred_classes]
    record(name, f"{name}.onnx", found.pred_boxes.tensor, found.scores, labels, importing={"classes": NAMES})


if __name__ == "__main__":
    main(
        {
            "detectron2-faster-rcnn": partial(case, design="faster_rcnn_R_50_FPN_1x", channels="BGR"),
            "detectron2-retinanet-rgb": partial(case, design="retinanet_R_50_FPN_1x", channels="RGB"),
        }
    )
