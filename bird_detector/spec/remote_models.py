"""Published models that have a short name. They are downloaded and converted when first used."""

from __future__ import annotations

from .card import Card

_FIRST_USE = "It is downloaded on first use, which needs the training tools. It is slow without a GPU."

#: What is known of each before it is fetched. ``source`` is its name on Hugging Face.
REMOTE_MODELS = {
    card.name: card
    for card in (
        Card(
            name="deepforest-bird",
            layout="torchvision",
            classes=("bird",),
            title="DeepForest's general bird detector",
            description=f"Finds birds in drone and aircraft imagery, and names none. {_FIRST_USE}",
            threshold=0.3,  # this and the resolution are what GeoDeep runs it with
            resolution_cm=2.0,
            tile=800,
            source="weecology/deepforest-bird",
            training_data="Over 250,000 birds from 13 projects around the world.",
            credits="Weinstein et al. (2022), doi:10.1002/eap.2694",
            accuracy={"Recall and precision at new sites, as its authors report": "over 65 % and 50 %"},
            limits="Bird Detector's authors have not measured it.",
        ),
        Card(
            name="everglades-birds",
            layout="torchvision",
            classes=(
                "Great Egret",
                "Roseate Spoonbill",
                "White Ibis",
                "Great Blue Heron",
                "Wood Stork",
                "Snowy Egret",
                "Anhinga",
            ),
            title="DeepForest's Everglades wading birds",
            description=f"Finds and names the wading birds of Florida's Everglades. {_FIRST_USE}",
            threshold=0.3,
            tile=1500,
            source="weecology/everglades-bird-species-detector",
            training_data="Drone imagery of colonies in the Everglades.",
            credits="Weecology, University of Florida",
            limits="It gives any bird one of its own species. Bird Detector's authors have not measured it.",
        ),
    )
}


def remote_model(name: str) -> Card | None:
    """By its short name, or by its name on Hugging Face."""
    known = (card for card in REMOTE_MODELS.values() if name in (card.name, card.source, card.source.split("/")[1]))
    return next(known, None)
