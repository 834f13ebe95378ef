"""The examples of docs/python.md, as they are written there, and the wheels themselves."""

import json
import os
import re
import subprocess
import sys
import unittest
import zipfile

from real_server import ROOT, Server, bits

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
BARE_PYTHON = os.environ["BARE_PYTHON"]


class GuideTest(unittest.TestCase):
    def setUp(self):
        self.server = Server(self.addCleanup)
        self.server.put_examples("coaster")

    def run_script(self, script, python=BARE_PYTHON):
        script = script.replace("http://127.0.0.1:7421", self.server.url)
        done = subprocess.run([python, "-I", "-X", "dev", "-c", script], text=True,
                              capture_output=True, cwd=self.server.folder, timeout=120)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout.splitlines()

    def test_the_first_example_prints_the_servers_bits(self):
        self.assertLessEqual(len(EXAMPLES[0].splitlines()), 5)
        position, instant = self.run_script(EXAMPLES[0] + "print(view.stamp.server_ms)")
        want = self.server.sample("coaster/front_car", {"server_ms": float(instant)})
        self.assertEqual(bits(position.strip("()").split(",")), bits(want["value"]))

    def test_it_does_so_from_a_pack(self):
        self.server.export("coaster")
        script = re.sub(r"replica = .*\n", EXAMPLES[1], EXAMPLES[0])
        position, time_ms = self.run_script(script + "print(view.stamp.time_ms)")
        want = self.server.sample("coaster/front_car", at=[float(time_ms)])
        self.assertEqual(bits(position.strip("()").split(",")), bits(want["value"]))

    def test_the_other_examples_run(self):
        manual = (ROOT / "docs/sequences.md").read_text()
        self.server.put(*json.loads(manual.split("```json")[1].split("```")[0])["assets"])
        lines = self.run_script("\n".join([EXAMPLES[0], *EXAMPLES[2:]]), sys.executable)
        self.assertIn("(10000, 3) (10000, 4)", lines)
        self.assertIn("(3, 2, 4) ('wide', 'wide', 'chase')", lines)
        self.assertIn("(151, 4, 3)", lines)
        points = self.server.get("coaster/rails")["spec"]["spline"]["points"]
        self.assertEqual(points[3]["position"], [-40, 43, -36])

    def test_batches_need_no_numpy(self):
        *_, has_numpy, single, empty, rows = self.run_script(EXAMPLES[0] + """
import importlib.util
print(importlib.util.find_spec("numpy"))
print(view.sample_at("coaster/rails", range(2), floats=True).position[1, 0] > 0)
print(view.sample_at("coaster/rails", []).position.tolist())
print(view.sample_at("coaster/rails", [0, 7.5]).position.tolist())""")
        self.assertEqual((has_numpy, single, empty), ("None", "True", "[]"))
        self.assertEqual(bits(sum(json.loads(rows), [])),
                         bits(self.server.sample("coaster/rails", at=[0, 7.5])["value"]))

    def test_https_without_its_extra_says_what_to_install(self):
        [message] = self.run_script(f"""
import curvecast
try:
    curvecast.Replica.connect("https://{self.server.http}")
except curvecast.Error as error:
    print(error)""")
        self.assertIn("install curvecast[tls]", message)

    def test_a_library_of_another_abi_is_refused(self):
        source = "unsigned curvecast_abi_version(void) { return 999; }"
        subprocess.run(["cc", "-shared", "-xc", "-", "-o", self.server.folder / "other.so"],
                       input=source, text=True, check=True)
        [message] = self.run_script("""
import curvecast
curvecast._library.PATH = "./other.so"
try:
    curvecast.local_ms()
except curvecast.Error as error:
    print(error)""")
        self.assertIn("has ABI version 999, and this package needs 2", message)

    def test_a_forked_process_can_end(self):
        lines = self.run_script(EXAMPLES[0] + """
import os, sys
sys.stdout.flush()
if os.fork() == 0:
    sys.exit(7)
print(os.waitstatus_to_exitcode(os.wait()[1]))""")
        self.assertEqual(lines[-1], "7")


class WheelTest(unittest.TestCase):
    def test_each_has_its_own_library_types_and_notices_and_requires_nothing(self):
        for platform, way, library in (("manylinux_2_28_x86_64", "linux", "libcurvecast.so"),
                                       ("win_amd64", "windows", "curvecast.dll")):
            [path] = (ROOT / "build/dist").glob(f"curvecast-*-py3-none-{platform}.whl")
            with self.subTest(platform), zipfile.ZipFile(path) as wheel:
                names = wheel.namelist()
                info = "-".join(path.name.split("-")[:2]) + ".dist-info"
                self.assertEqual([name for name in names if name.endswith((".so", ".dll"))],
                                 [f"curvecast/{library}"])
                self.assertLessEqual({"curvecast/py.typed", f"{info}/LICENSE",
                                      f"curvecast/third-party/{way}/protobuf.txt"}, set(names))
                self.assertNotRegex(wheel.read(f"{info}/METADATA").decode(),
                                    r"Requires-Dist: (?!.*extra ==)")
