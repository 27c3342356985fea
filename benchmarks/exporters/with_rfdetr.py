from rfdetr import RFDETRNano
from torchvision.transforms.functional import normalize

from .common import LOW, NAMES, as_tensor, enliven, main, photo, record

SIDE = 384


def case(name):
    model = RFDETRNano(pretrain_weights=None, num_classes=len(NAMES), device="cpu")
    model.model.class_names = NAMES
    network, image = model.model.model, normalize(as_tensor(photo(SIDE)), model.means, model.stds)
    network.class_embed.weight.data[-1], network.class_embed.bias.data[-1] = 0, -10
    enliven(network, lambda: network(image), [network.class_embed], rows=slice(len(NAMES)))
    found = model.predict(photo(SIDE), threshold=LOW)
    path = model.export(output_dir=name, verbose=False)
    record(name, path, found.xyxy, found.confidence, [NAMES[label] for label in found.class_id], SIDE)


if __name__ == "__main__":
    main({"rf-detr": case})
