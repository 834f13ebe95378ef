"""What the user sets.

The server's address is a preference and not part of the .blend, so a file from someone else cannot
have the token sent elsewhere.
"""

import math
import os
import ssl
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from .curvecast import Client
from .tolerance import Refusal, Tolerance

# Blender saves a property that has no getter and setter of its own. This is in memory only.
_secrets = {"token": os.environ.get("CURVECAST_TOKEN", "")}

# Goes up whenever an object's settings change.
object_edits = 0


def _count_edit(owner: Any, context: Any) -> None:
    global object_edits
    object_edits += 1


def _get_token(_: Any) -> str:
    return _secrets["token"]


def _set_token(_: Any, token: str) -> None:
    _secrets["token"] = token


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    url: StringProperty(
        name="Server", default="http://127.0.0.1:7421",
        description="The server's HTTP address. For several nodes, list them with commas")
    token: StringProperty(
        name="Token", subtype="PASSWORD", get=_get_token, set=_set_token,
        description="Never saved. It starts as $CURVECAST_TOKEN")
    author: StringProperty(
        name="Author", description="Your name in the history. Empty means your login name")
    authority: StringProperty(
        name="Authority", subtype="FILE_PATH",
        description="For https://, the certificates to trust. Empty means the system's")

    def draw(self, context: Any) -> None:
        for name in ("url", "token", "author", "authority"):
            self.layout.prop(self, name)


class SceneSettings(bpy.types.PropertyGroup):
    folder: StringProperty(
        name="Folder", default="blender", description="The folder that assets are published in")
    length_tolerance: FloatProperty(
        name="Length", default=0.001, min=1e-5, precision=5,
        description="How far a fitted position, width or scale may be from Blender's")
    angle_tolerance: FloatProperty(
        name="Angle", subtype="ANGLE", default=math.radians(0.1), min=math.radians(0.01),
        precision=2, description="How far a fitted tilt or rotation may be from Blender's")
    ledger: StringProperty(options={"HIDDEN"})


class ObjectSettings(bpy.types.PropertyGroup):
    linked: BoolProperty(
        name="Publish", options=set(), update=_count_edit,
        description="Publish this object while the live link is on")
    asset: StringProperty(
        name="Name", update=_count_edit,
        description="Its name in the folder. Empty means the object's name")
    content: EnumProperty(name="Content", options=set(), update=_count_edit, items=(
        ("SPLINES", "Splines", "Publish the curve's shape"),
        ("KEYFRAMES", "Keyframes", "Publish how the object moves")))
    half_width: FloatProperty(
        name="Half Width", default=1, min=0, options=set(), update=_count_edit,
        description="The distance to each edge of the road where the radius is 1")


CLASSES = (Preferences, SceneSettings, ObjectSettings)


def preferences() -> Any:
    return bpy.context.preferences.addons[__package__].preferences


def author() -> str:
    return str(preferences().author or os.environ.get("USER") or os.environ.get("USERNAME", ""))


def connection() -> tuple[str, str, str]:
    """The arguments of `make_client`."""
    chosen = preferences()
    return chosen.url, chosen.token, bpy.path.abspath(chosen.authority)


def make_client(url: str, token: str, authority: str) -> Client:
    context = None
    if authority and url.strip().startswith("https://"):
        try:
            context = ssl.create_default_context(cafile=authority)
        except OSError as reason:
            raise Refusal(f"Cannot read the authority {authority}: {reason}") from reason
    return Client(url, token=token, timeout_ms=10_000, ssl_context=context)


def tolerance(scene: Any) -> Tolerance:
    return Tolerance(scene.curvecast.length_tolerance, scene.curvecast.angle_tolerance)


def asset_name(scene: Any, obj: Any) -> str:
    return "/".join(filter(None, (scene.curvecast.folder.strip("/"),
                                  obj.curvecast.asset or obj.name)))


def frame_ms(scene: Any) -> float:
    return float(1000 * scene.render.fps_base / scene.render.fps)
