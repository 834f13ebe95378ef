"""Adds the add-on's classes, properties and handlers to Blender, and takes them away."""

from typing import Any

import bpy

from . import operators, panel, settings
from .live_link import link

_CLASSES = (*settings.CLASSES, *operators.CLASSES, panel.Sidebar)


def _on_depsgraph_update(scene: Any, depsgraph: Any) -> None:
    link.note_updates(scene, depsgraph)


def _on_undo(*_: Any) -> None:
    link.note_everything()


def _on_save(*_: Any) -> None:
    link.save_ledger()


def _on_load(*_: Any) -> None:
    link.forget_file()


_HANDLERS = (
    (bpy.app.handlers.depsgraph_update_post, _on_depsgraph_update),
    (bpy.app.handlers.undo_post, _on_undo),
    (bpy.app.handlers.redo_post, _on_undo),
    (bpy.app.handlers.save_pre, _on_save),
    (bpy.app.handlers.load_pre, _on_load),
)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Object.curvecast = bpy.props.PointerProperty(type=settings.ObjectSettings)
    bpy.types.Scene.curvecast = bpy.props.PointerProperty(type=settings.SceneSettings)
    for handlers, handler in _HANDLERS:
        handlers.append(bpy.app.handlers.persistent(handler))


def unregister() -> None:
    link.forget_file()
    for handlers, handler in _HANDLERS:
        handlers.remove(handler)
    del bpy.types.Object.curvecast, bpy.types.Scene.curvecast
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
