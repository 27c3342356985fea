"""The panel's keys, which work in the gallery, and on the map while one of the panel's tools is in use."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from qgis.PyQt.QtCore import QEvent, QObject, Qt
from qgis.PyQt.QtGui import QKeySequence

if TYPE_CHECKING:
    from .panel import Panel

_Key, _Held = Qt.Key, Qt.KeyboardModifier


class Keys(QObject):
    """An event filter, not shortcuts: QGIS has given many single keys a use of its own."""

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self.panel = panel
        self.actions: dict[Any, Callable[[], Any]] = {
            **dict.fromkeys([_Key.Key_Return, _Key.Key_Enter, _Key.Key_C], panel.confirm),
            **dict.fromkeys([_Key.Key_X, _Key.Key_Delete, _Key.Key_Backspace], panel.reject),
            _Key.Key_N: lambda: panel.names.box.setFocus(),
            _Key.Key_Space: panel.go_on,
            _Key.Key_PageDown: lambda: panel.turn(1),
            _Key.Key_PageUp: lambda: panel.turn(-1),
            _Key.Key_Escape: lambda: panel.birds.layer.removeSelection(),
        }
        panel.gallery.installEventFilter(self)
        panel.canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        if event.type() not in (QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride):
            return False
        panel = self.panel
        if not panel.is_ready or (
            watched is panel.canvas and panel.canvas.mapTool() not in (panel.marker, panel.lasso)
        ):
            return False
        if (action := self._action(event)) is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():  # a held key would judge unseen birds
            panel.runner.guard(action)()
        return True

    def _action(self, event: Any) -> Callable[[], Any] | None:
        history, text = self.panel.birds.layer.undoStack(), event.text()
        for standard, action in (
            (QKeySequence.StandardKey.Undo, history.undo),
            (QKeySequence.StandardKey.Redo, history.redo),
            (QKeySequence.StandardKey.Save, self.panel.birds.save),
            (QKeySequence.StandardKey.SelectAll, self.panel.gallery.selectAll),
        ):
            if event.matches(standard):
                return action
        if event.modifiers() & (_Held.ControlModifier | _Held.AltModifier | _Held.MetaModifier):
            return None
        if len(text) == 1 and text in "123456789":
            return lambda: self.panel.names.press(int(text) - 1)
        return self.actions.get(event.key())
