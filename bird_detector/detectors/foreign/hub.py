"""Models on Hugging Face."""

from __future__ import annotations

import dataclasses
import os
from pathlib import Path
from typing import Any

from ...spec.card import Card
from ...spec.errors import BirdDetectorError, InputError
from ...spec.extras import needing_extra
from ...spec.messages import log
from ..cache import cache_folder
from .hints import read_settings

#: What a repository or a folder may keep its model in, the safest first.
MODEL_FILES = ("model.safetensors", "model.onnx", "onnx/model.onnx", "pytorch_model.bin")
_SETTINGS = ("config.json", "preprocessor_config.json")


def download(source: str, revision: str | None) -> tuple[Path, str]:
    """The model's file, with its settings beside it, and the commit. ``source`` is owner/name or owner/name/file."""
    with needing_extra(f"Downloading {source}"):
        from huggingface_hub import errors, hf_hub_download

    owner, name, *inside = source.split("/")
    commit = revision or "main"
    config: Path | None = None

    def fetch(file: str) -> Path | None:
        """The first file that is found pins the commit for the others."""
        nonlocal commit
        try:
            path = Path(hf_hub_download(f"{owner}/{name}", file, revision=commit))
        except errors.LocalEntryNotFoundError as error:
            # With no connection, the model may yet be in the cache. A mirror answers 404 and gives no reason.
            status = getattr(getattr(error.__cause__, "response", None), "status_code", None)
            if file in _SETTINGS or (status == 404 and config):
                return None
            raise
        except errors.EntryNotFoundError:
            return None
        commit = path.parents[file.count("/")].name
        return path

    log.info("Downloading %s from Hugging Face.", source)
    try:
        config = fetch(_SETTINGS[0])
        files: tuple[str, ...] = MODEL_FILES
        if config and "model_type" in read_settings(config):  # Transformers' weights cannot be converted
            fetch(_SETTINGS[1])
            files = tuple(file for file in files if file.endswith(".onnx"))
        path = next(filter(None, map(fetch, ["/".join(inside)] if inside else files)), None)
    except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError, errors.HFValidationError) as error:
        raise InputError(
            f"'{source}' is not a file, and Hugging Face offers no such model at the revision '{commit}'. Check the "
            "name, and for a private model set HF_TOKEN."
        ) from error
    except Exception as error:  # the HTTP library under it varies by release, and so do its errors
        raise BirdDetectorError(
            f"{source} could not be downloaded from Hugging Face ({type(error).__name__}). Check the connection, or "
            "download its files in a browser and give their folder to import-model."
        ) from error
    if path is None:
        raise InputError(
            f"{source} has none of these files: {', '.join(inside[-1:] or files)}. Name the file, as "
            f"{owner}/{name}/FILE, or export the model to ONNX with its own library."
        )
    return path, commit


def published_entries(card: Card) -> dict[str, Any]:
    """What a listed card adds to the weights. Species are left to the checkpoint, which alone knows their order."""
    blank = dataclasses.asdict(Card("", card.layout, card.classes if len(card.classes) > 1 else ()))
    return {entry: value for entry, value in dataclasses.asdict(card).items() if value != blank[entry]}


def cached(card: Card) -> Path:
    """The listed model as an ONNX file. Once made it never changes, so that surveys stay comparable."""
    path = cache_folder() / "models" / f"{card.name}.onnx"
    if path.exists():
        return path
    with needing_extra(f"The first use of '{card.name}'"):
        from .weights import convert
    weights, commit = download(card.source, None)
    fresh = path.with_name(f"{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        convert(weights, {**published_entries(card), "revision": commit}, fresh)
        fresh.replace(path)
    except OSError as error:
        raise BirdDetectorError(f"{path} could not be written ({error.strerror}). Check the free space.") from error
    finally:
        fresh.unlink(missing_ok=True)
    log.info("Kept revision %s of %s as %s", commit[:7], card.source, path)
    return path
