from functools import partial

from deepforest.main import deepforest
from deepforest.models.retinanet import RetinaNetHub
from torchvision.models import detection

from .common import NAMES, as_tensor, main, photo, record
from .with_torchvision import lively

SIDE = 400  #: its patch size


def case(name):
    """Saved in both of its ways: as it goes to Hugging Face, and as a Lightning checkpoint."""
    network = RetinaNetHub(num_classes=len(NAMES), label_dict={label: i for i, label in enumerate(NAMES)})
    network.score_thresh = 0.1
    network.head.regression_head.bbox_reg.bias.data.view(-1, 4)[:, 2:] = -1.5  # small boxes, as birds have
    lively(network, as_tensor(photo(SIDE))).update_config()
    network.save_pretrained(name)
    model = deepforest(config_args={"model": {"name": name}, "accelerator": "cpu"})
    found = model.predict_image(photo(SIDE).astype("float32"))
    model.trainer.strategy.connect(model)
    model.save_model(f"{name}.pl")
    for kind, path in ("hub", name), ("lightning", f"{name}.pl"):
        boxes = found[["xmin", "ymin", "xmax", "ymax"]]
        record(f"{name}-{kind}", path, boxes, found.score, found.label, SIDE, importing={})


if __name__ == "__main__":
    # It would first download ImageNet weights, which ours replace.
    detection.retinanet_resnet50_fpn = partial(detection.retinanet_resnet50_fpn, weights_backbone=None)
    main({"deepforest": case})
