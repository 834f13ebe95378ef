"""Curvecast's add-on for Blender. docs/blender.md is the guide."""

import importlib.util

# Blender reads this without running the file. package.sh fills in the version.
bl_info = {
    "name": "Curvecast",
    "description": "Publishes curves and keyframes to a running game as you edit them",
    "author": "The Curvecast maintainers",
    "version": (0, 0, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Curvecast",
    "category": "Import-Export",
}


def register() -> None:
    if importlib.util.find_spec("numpy") is None:
        raise RuntimeError("Curvecast needs NumPy. With Debian's Blender, install python3-numpy.")
    from . import registration
    registration.register()


def unregister() -> None:
    from . import registration
    registration.unregister()
