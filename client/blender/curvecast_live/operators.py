"""The panel's buttons."""

from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, StringProperty

from . import settings
from .curvecast import Error
from .live_link import link
from .mover_import import import_mover
from .sequence_import import import_sequence
from .spline_import import import_spline
from .tolerance import Refusal


class SwitchLink(bpy.types.Operator):
    """Publish the chosen objects now, and again whenever they are edited"""

    bl_idname = "curvecast.live_link"
    bl_label = "Live Link"

    on: BoolProperty(default=True, options={"HIDDEN", "SKIP_SAVE"})

    def execute(self, context: Any) -> set[str]:
        if self.on:
            link.start()
        else:
            link.stop()
        return {"FINISHED"}


class Overwrite(bpy.types.Operator):
    """Publish this object over the other edit, which stays in the server's history"""

    bl_idname = "curvecast.overwrite"
    bl_label = "Overwrite"

    object_name: StringProperty(options={"HIDDEN"})

    def execute(self, context: Any) -> set[str]:
        link.overwrite(self.object_name)
        return {"FINISHED"}


class KeepTheirs(bpy.types.Operator):
    """Leave the other edit on the server, and stop publishing this object"""

    bl_idname = "curvecast.keep_theirs"
    bl_label = "Keep Theirs"
    bl_options = {"UNDO"}

    object_name: StringProperty(options={"HIDDEN"})

    def execute(self, context: Any) -> set[str]:
        if obj := context.scene.objects.get(self.object_name):
            obj.curvecast.linked = False
        return {"FINISHED"}


class ImportAsset(bpy.types.Operator):
    """Bring in a spline or a route as a curve, or a mover, a dolly or a sequence with keyframes"""

    bl_idname = "curvecast.import_asset"
    bl_label = "Import Asset"
    bl_options = {"UNDO"}

    asset: StringProperty(name="Asset", description="Its full name, such as coaster/rails")

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.mode == "OBJECT")

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def execute(self, context: Any) -> set[str]:
        try:
            objects, warning = self._make_objects(context.scene, self.asset.strip())
        except (Error, Refusal) as failure:
            self.report({"ERROR"}, str(failure))
            return {"CANCELLED"}
        if warning:
            self.report({"WARNING"}, warning)
        for obj in objects:
            context.collection.objects.link(obj)
        for other in context.selected_objects:
            other.select_set(False)
        objects[0].select_set(True)
        context.view_layer.objects.active = objects[0]
        return {"FINISHED"}

    def _make_objects(self, scene: Any, name: str) -> tuple[list[Any], str | None]:
        client = settings.make_client(*settings.connection())
        asset = client.get(names=[name]).assets[0].spec
        label = name.rpartition("/")[2]
        if asset and (asset.spline or asset.route):
            curve, warning = import_spline(client, asset, settings.tolerance(scene))
            return [bpy.data.objects.new(label, curve)], warning
        frames = np.arange(scene.frame_start, scene.frame_end + 1)
        if asset and (asset.mover or asset.dolly):
            return [import_mover(client, name, label, frames, settings.frame_ms(scene))], None
        if asset and asset.sequence:
            return import_sequence(client, asset, label, scene, frames)
        raise Refusal(f'"{name}" is neither a spline, a route, a mover, a dolly nor a sequence.')


CLASSES = (SwitchLink, Overwrite, KeepTheirs, ImportAsset)
