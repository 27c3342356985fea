from functools import partial

import torch
from torchvision.models import detection

from .common import NAMES, as_tensor, enliven, main, photo, record

SIDE = 800  #: weights do not say their input size, so these keep torchvision's


def lively(network, image):
    if hasattr(network, "roi_heads"):
        scorer = network.roi_heads.box_predictor.cls_score
        scorer.weight.data[0] = scorer.bias.data[0] = 0
        return enliven(network, lambda: network(image), [scorer], rows=slice(1, None))
    return enliven(network, lambda: network(image), [network.head.classification_head.cls_logits])


def predicted(design, side=SIDE, labels=4, **settings):
    network = getattr(detection, design)(weights=None, weights_backbone=None, num_classes=labels, **settings)
    image = as_tensor(photo(side))
    lively(network, image)
    with torch.no_grad():
        return network, image, network(image)[0]


def exported(name, design, as_list=False):
    """As torchvision's manual shows: no names, and the image as a batch or in a list."""
    network, image, found = predicted(design, 320, min_size=320, max_size=320)
    torch.onnx.export(network, ([image[0]] if as_list else image,), f"{name}.onnx", opset_version=11, dynamo=False)
    record(name, f"{name}.onnx", found["boxes"], found["scores"], [f"class {label}" for label in found["labels"]])


def weights(name, design):
    network, _, found = predicted(design)
    torch.save(network.state_dict(), f"{name}.pth")
    names = ["other", *NAMES]
    labels = [names[label] for label in found["labels"]]
    record(name, f"{name}.pth", found["boxes"], found["scores"], labels, SIDE, importing={"classes": names})


if __name__ == "__main__":
    main(
        {
            "faster-rcnn": partial(exported, design="fasterrcnn_resnet50_fpn"),
            "retinanet": partial(exported, design="retinanet_resnet50_fpn", as_list=True),
            "faster-rcnn-weights": partial(weights, design="fasterrcnn_resnet50_fpn"),
            "faster-rcnn-v2-weights": partial(weights, design="fasterrcnn_resnet50_fpn_v2"),
            "faster-rcnn-mobilenet-weights": partial(weights, design="fasterrcnn_mobilenet_v3_large_fpn"),
            "retinanet-v2-weights": partial(weights, design="retinanet_resnet50_fpn_v2"),
        }
    )
