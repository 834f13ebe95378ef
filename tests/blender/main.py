"""Runs inside Blender: installs the add-on as a user does, and then runs the tests."""

import sys
import unittest
from pathlib import Path

import bpy

TESTS = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path += [str(TESTS), str(TESTS.parent / "python")]

[archive] = (TESTS.parents[1] / "build/dist").glob("curvecast-blender-*.zip")
bpy.ops.preferences.addon_install(filepath=str(archive))
bpy.ops.preferences.addon_enable(module="curvecast_live")

arguments = sys.argv[sys.argv.index("--") + 1:]
program = unittest.main(None, argv=["", "discover", "-s", str(TESTS), *arguments], exit=False)
for what, difference in sorted(sys.modules["addon_case"].WORST.items()):
    print(f"Worst {what}: {difference:.2g}")
if not program.result.wasSuccessful():
    raise RuntimeError("The tests failed.")
