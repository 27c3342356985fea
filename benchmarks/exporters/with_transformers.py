"""Exported with the inputs and outputs that Optimum gives these models, and with their settings beside them."""

from pathlib import Path

import torch
import transformers as hf

from .common import LOW, NAMES, SIDE, enliven, main, photo, record


class Exported(torch.nn.Module):
    def __init__(self, network):
        super().__init__()
        self.network = network

    def forward(self, pixel_values, pixel_mask=None):
        result = self.network(pixel_values=pixel_values, pixel_mask=pixel_mask)
        return result.logits, result.pred_boxes


@torch.no_grad()
def case(name, network, processor, side=SIDE):
    prepared = processor(photo(side), return_tensors="pt")
    inputs = {key: prepared[key] for key in ("pixel_values", "pixel_mask") if key in prepared}
    found = processor.post_process_object_detection(network(**inputs), LOW, [(side, side)])[0]
    network.config.save_pretrained(name)
    processor.save_pretrained(name)
    path = Path(name, "model.onnx")
    names = {"input_names": list(inputs), "output_names": ["logits", "pred_boxes"]}
    torch.onnx.export(Exported(network).eval(), tuple(inputs.values()), path, dynamo=False, opset_version=17, **names)
    labels = [network.config.id2label[int(label)] for label in found["labels"]]
    record(name, path, found["boxes"], found["scores"], labels, side)


def detr(name):
    """The one model here with its published weights."""
    source, side = "facebook/detr-resnet-50", 480
    processor = hf.AutoImageProcessor.from_pretrained(source, size={"shortest_edge": side, "longest_edge": side})
    case(name, hf.AutoModelForObjectDetection.from_pretrained(source).eval(), processor, side)


def rt_detr(name):
    network = hf.RTDetrForObjectDetection(hf.RTDetrConfig(decoder_layers=1, id2label=dict(enumerate(NAMES))))
    processor = hf.RTDetrImageProcessor(size={"height": SIDE, "width": SIDE})
    inputs = processor(photo(), return_tensors="pt")
    enliven(network, lambda: network(**inputs), [network.model.decoder.class_embed[-1]], boxes=10)
    case(name, network, processor)


if __name__ == "__main__":
    main({"detr": detr, "rtdetr-transformers": rt_detr})
