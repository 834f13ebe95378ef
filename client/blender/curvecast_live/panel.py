"""The Curvecast tab of the 3D Viewport's sidebar."""

import textwrap
from typing import Any

import bpy

from . import settings
from .jobs import publishes_splines
from .live_link import Entry, link

_PIXELS_PER_LETTER = 7


def _paragraph(layout: Any, context: Any, text: str, *, alert: bool = False) -> None:
    """A label is cut off where it does not fit, so text is wrapped to the sidebar."""
    pixels = context.region.width / context.preferences.system.ui_scale if context.region else 280
    column = layout.column(align=True)
    column.alert = alert
    for line in textwrap.wrap(text, max(12, int(pixels - 50) // _PIXELS_PER_LETTER)):
        column.label(text=line, translate=False)


def _draw_entry(layout: Any, context: Any, name: str, entry: Entry) -> None:
    trouble = entry.conflict.text if entry.conflict else entry.error
    if not trouble:
        text = f"{name}: revision {entry.revision}" if entry.revision else name
        layout.label(text=text, icon="CHECKMARK" if entry.revision else "TIME", translate=False)
        return
    box = layout.box()
    box.label(text=name, icon="ERROR", translate=False)
    _paragraph(box, context, trouble, alert=True)
    if entry.conflict:
        row = box.row()
        row.operator("curvecast.overwrite").object_name = name
        row.operator("curvecast.keep_theirs").object_name = name


def _draw_state(layout: Any, context: Any) -> None:
    layout.operator("curvecast.live_link", depress=link.is_on,
                    icon="LINKED" if link.is_on else "UNLINKED").on = not link.is_on
    if not link.is_on:
        layout.label(text="Off")
    elif link.error:
        _paragraph(layout, context, f"Not connected, and still trying. {link.error}", alert=True)
    else:
        layout.label(text="Connected" if link.connected else "Connecting")
    for name, entry in link.entries.items():
        _draw_entry(layout, context, name, entry)


def _draw_object(layout: Any, context: Any, obj: Any) -> None:
    layout.prop(obj.curvecast, "linked", text=f"Publish {obj.name}", translate=False)
    if not obj.curvecast.linked:
        return
    layout.prop(obj.curvecast, "asset")
    if obj.type == "CURVE":
        layout.row().prop(obj.curvecast, "content", expand=True)
    if publishes_splines(obj):
        layout.prop(obj.curvecast, "half_width")
    _paragraph(layout, context, f"As {settings.asset_name(context.scene, obj)}")


class Sidebar(bpy.types.Panel):
    bl_idname = "CURVECAST_PT_sidebar"
    bl_label = "Curvecast"
    bl_category = "Curvecast"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Any) -> None:
        layout, scene = self.layout, context.scene.curvecast
        for name in ("url", "token", "author"):
            layout.prop(settings.preferences(), name)
        layout.prop(scene, "folder")
        _draw_state(layout, context)
        if context.object:
            _draw_object(layout.box(), context, context.object)
        tolerances = layout.column(align=True)
        tolerances.label(text="Tolerance")
        tolerances.prop(scene, "length_tolerance")
        tolerances.prop(scene, "angle_tolerance")
        layout.operator("curvecast.import_asset", icon="IMPORT")
