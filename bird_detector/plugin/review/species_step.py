"""Naming the rest of the birds from those that the user has named."""

from __future__ import annotations

import html
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import QgsVectorLayer
from qgis.PyQt.QtWidgets import QComboBox, QFileDialog, QWidget

from ...spec.errors import InputError
from ...spec.review import CLASSIFIER, PERSON
from ...spec.species import bundled_lists
from ...spec.survey import BIRDS
from ...spec.tools.species import BEST_GUESS, LABEL_NEXT, LOOK_ALIKE
from .. import styles
from ..parameters import MORE
from ..text import tr
from . import filters
from .birds import Bird, Birds, Values
from .columns import plain
from .runner import scratch
from .survey import Survey, copy_file, file_of
from .widgets import button, column, label, narrow, row

if TYPE_CHECKING:
    from .panel import Panel

_NAMING = ("species", "code", "status", "named_by", "name_score")
_HINTS = (BEST_GUESS, LABEL_NEXT, LOOK_ALIKE)
_TABLES = "CSV, Excel (*.csv *.tsv *.txt *.xlsx *.xls *.ods)"


class SpeciesStep(QWidget):
    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.panel, guard = panel, panel.runner.guard
        self.classifier = Path()
        self.lists = narrow(QComboBox(objectName="speciesList"))
        self.lists.activated.connect(guard(self._choose_list))
        run = button(tr("Name the rest"), panel.runner.step(self.run), "classify", icon="/mActionStart.svg")
        tip = tr("Save what was learnt, to name the birds of the next survey as they are detected.")
        self.keep = button("", guard(self._keep), "saveClassifier", tip, "/mActionFileSave.svg")
        hint = tr("Name about 20 birds of each species, and reject a few that are not birds.")
        column(self, label(hint), row(self.lists, run, self.keep, grow=self.lists), margin=4)

    def follow(self) -> None:
        self.keep.setEnabled(False)
        self.use_list(self.panel.names.remembered_list())

    def use_list(self, name: str) -> None:
        try:
            self.panel.names.use_list(name)
        finally:
            self._show_lists(self.panel.names.list_name)

    def _show_lists(self, chosen: str) -> None:
        self.lists.clear()
        self.lists.addItem(tr("All species lists"), "")
        for name in dict.fromkeys([*bundled_lists(), chosen or bundled_lists()[0]]):
            self.lists.addItem(Path(name).stem.replace("-", " ").title(), name)
        self.lists.addItem(tr("Your own list") + "…")
        self.lists.setCurrentIndex(self.lists.findData(chosen))

    def _choose_list(self, index: int) -> None:
        name = self.lists.itemData(index)
        if name is None:
            name = QFileDialog.getOpenFileName(self, tr("Species list"), "", _TABLES)[0]
            name = name or self.panel.names.list_name
        is_new = name != self.panel.names.list_name
        self.use_list(name)
        if is_new and styles.is_by_species(self.panel.birds.layer):
            styles.apply(self.panel.birds.layer, "birds")  # in the list's colours

    def run(self) -> None:
        panel = self.panel
        imagery = [str(file_of(raster)) for raster in panel.survey.rasters()]
        if not imagery:
            raise InputError(tr("The imagery is missing. Add it to the project, or locate it."))
        panel.birds.save()
        output, classifier = scratch("gpkg"), scratch("classifier")
        parameters: Values = {"INPUT": panel.birds.layer, "OUTPUT": str(output)}
        if not panel.survey.imagery():
            parameters.update({"IMAGERY": imagery[0], "IMAGERY" + MORE: imagery[1:]})
        if panel.names.list_name not in ("", *bundled_lists()):
            parameters["SPECIES_LIST"] = panel.names.list_name
        sent = dict(panel.birds.all)
        labels = [bird for bird in sent.values() if bird.named_by == PERSON or (bird.named and not bird.named_by)]
        if len({bird.species for bird in labels}) > 1 or not all(bird.counted for bird in labels):
            parameters["SAVE_CLASSIFIER"] = str(classifier)
        panel.runner.run("species", parameters, lambda results: self._take(sent, output, classifier, results))

    def _take(self, sent: dict[int, Bird], output: Path, classifier: Path, results: dict[str, Any]) -> None:
        panel = self.panel
        panel.birds.save()
        before = panel.birds.all
        named = QgsVectorLayer(f"{output}|layername={BIRDS}", BIRDS, "ogr")
        copy_names(named, panel.birds, sent)
        if report := Survey(named).record.get(CLASSIFIER):
            panel.survey.note(CLASSIFIER, report)
        renamed = [bird for fid, bird in panel.birds.all.items() if before[fid].species != bird.species]
        reopened = panel.plots.reopen(renamed)
        self.classifier = classifier
        self.keep.setEnabled(classifier.exists())
        number = sum(bird.named and bird.counted for bird in panel.birds.all.values())
        if any(bird.label_next for bird in panel.birds.all.values()) and classifier.exists():
            panel.filters.choose(filters.NEXT)
            notes = [tr("{:,} birds have a species. To do better, name those shown and run it again.").format(number)]
        else:
            panel.filters.choose(filters.GROUPS)
            notes = [tr("Each page shows birds that look alike. Name some on each, and run it again.")]
        if isinstance(results.get("ACCURACY"), float):
            notes.insert(0, tr("Cross-validated accuracy on your labels: {:.0%}.").format(results["ACCURACY"]))
        if reopened:
            notes.append(tr("Species changed in {} checked plots. Check them again.").format(reopened))
        panel.runner.tell(" ".join(notes))
        table = "\n".join(line for line in panel.runner.said if "  " in line)
        panel.runner.message.setToolTip(f"<pre>{html.escape(table)}</pre>")

    def _keep(self) -> None:
        suggested = self.panel.survey.path.with_suffix(".classifier")
        copy_file(self, self.classifier, suggested, tr("Classifier"))


def copy_names(named: QgsVectorLayer, birds: Birds, sent: dict[int, Bird]) -> None:
    """Straight into the file: twenty thousand guesses are no step to undo, and a rerun replaces them.

    What the user has changed since the birds were ``sent`` to the tool stays.
    """
    provider = birds.layer.dataProvider()
    provider.addAttributes(
        [field for field in named.fields() if field.name() in {*_NAMING, *_HINTS} - set(provider.fields().names())]
    )
    birds.layer.updateFields()
    columns = [name for name in (*_NAMING, *_HINTS) if name in named.fields().names()]
    theirs, ours = ([fields.indexOf(name) for name in columns] for fields in (named.fields(), provider.fields()))
    places: dict[tuple[float, float], list[Bird]] = {}  # a copy may number its features anew
    for bird in birds.all.values():
        places.setdefault((bird.x, bird.y), []).append(bird)
    changes = {}
    for feature in named.getFeatures():
        centre = feature.geometry().boundingBox().center()
        if here := places.get((centre.x(), centre.y())):
            bird = here.pop(0)
            row = feature.attributes()
            fixed = () if bird == sent.get(bird.fid) else _NAMING
            values = zip(columns, ours, plain([row[index] for index in theirs]))
            changes[bird.fid] = {index: value for name, index, value in values if name not in fixed}
    if not provider.changeAttributeValues(changes):
        raise InputError(
            tr("{} could not be written. The cause: {}").format(file_of(birds.layer), provider.lastError())
        )
    birds.reload()
    birds.layer.triggerRepaint()
