"""Bring i18n/*.ts up to date with the texts in the code, and compile the *.qm files that QGIS loads.

    python scripts/translations.py

It lists what still needs translating. Fill those in, with Qt Linguist or any editor, and run it again.
"""

import ast
import configparser
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from bird_detector.spec.card import bundled_cards
from bird_detector.spec.remote_models import REMOTE_MODELS
from bird_detector.spec.tools import all_tools

ROOT = Path(__file__).resolve().parents[1]
LRELEASE = ROOT / ".envs/qgis/bin/lrelease"  # from scripts/install_qgis.py
NOTICE = " Machine-translated, and not yet checked by a native speaker. Corrections are welcome. "


def catalogues() -> dict[str, Path]:
    config = configparser.ConfigParser()
    config.read(ROOT / "pb_tool.cfg", encoding="utf-8")
    return {locale: ROOT / f"i18n/bird_detector_{locale}.ts" for locale in config["files"]["locales"].split()}


def source_texts() -> list[str]:
    """The literals that the plugin gives to ``tr``, and all that it shows of the tools and the models."""
    texts = []
    for file in sorted((ROOT / "bird_detector/plugin").rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(func=ast.Name(id="tr"), args=[ast.Constant(value=str(text))]):
                    texts.append(text)
    for tool in all_tools():
        texts += [tool.title, tool.help, tool.group, *(output.label for output in tool.outputs)]
        texts += [text for option in tool.options.declared() for text in (option.label, option.help, *option.choices)]
    cards = [*bundled_cards().values(), *REMOTE_MODELS.values()]
    texts += [text for card in cards for text in (card.title, card.description)]
    return sorted(set(texts) - {""})


def read(catalogue: Path) -> dict[str, str]:
    messages = ElementTree.parse(catalogue).iter("message") if catalogue.exists() else ()
    return {message.findtext("source", ""): message.findtext("translation", "") for message in messages}


def write(catalogue: Path, locale: str, translations: dict[str, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language=locale, sourcelanguage="en")
    root.append(ElementTree.Comment(NOTICE))
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = "BirdDetector"
    for source, translation in translations.items():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = source
        ElementTree.SubElement(message, "translation", {} if translation else {"type": "unfinished"}).text = translation
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)
    catalogue.write_text(f'<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n{body}\n', encoding="utf-8")


def compile_catalogue(catalogue: Path, target: Path) -> None:
    subprocess.run([LRELEASE, "-silent", catalogue, "-qm", target], check=True)


def main() -> None:
    texts, missing = source_texts(), []
    for locale, catalogue in catalogues().items():
        known = read(catalogue)
        write(catalogue, locale, {text: known.get(text, "") for text in texts})
        compile_catalogue(catalogue, catalogue.with_suffix(".qm"))
        missing += [f"{locale}: {text!r}" for text in texts if not known.get(text)]
    if missing:
        sys.exit("\n".join(['Marked "unfinished" in i18n/, and still to be translated:', *missing]))


if __name__ == "__main__":
    main()
