"""Conflicts, saved files, tokens and a server that is away."""

import http.server
import signal
import threading
from pathlib import Path

import bpy

from addon_case import (AddonCase, add_curve, panel_text, preferences, press, run_until, settle)
from curvecast_live import curvecast, live_link
from real_server import PATIENCE_MS, TOKEN, bits

LANE = "blender/lane"


def their_lane(x):
    return {"name": LANE, "spline": {"points": [{"position": [x, 0, 0]}, {"position": [9, 9, 9]}]}}


def move_lane(x):
    bpy.data.objects["lane"].location.x = x


class LaneCase(AddonCase):
    def setUp(self):
        super().setUp()
        add_curve("lane", "POLY", [(0, 0, 0), (1, 0, 0)])

    def published_x(self):
        return self.server.get(LANE)["spec"]["spline"]["points"][0]["position"][0]

    def save(self):
        path = self.server.folder / "level.blend"
        bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
        return path

    def reopen(self, path):
        bpy.ops.wm.open_mainfile(filepath=str(path))
        self.assertIn("Off", panel_text())
        press("live_link")


class LinkTest(LaneCase):
    def test_an_edit_reaches_a_replica_of_the_bundled_library(self):
        self.publish()
        self.assertIn("Connected lane: revision 1", panel_text())
        with curvecast.Replica.connect(self.server.url, timeout_ms=PATIENCE_MS) as replica:
            move_lane(0.1)
            run_until(lambda: replica.at(replica.now_ms()).stamp.revision == 2, "the edit")
            self.assertEqual(bits(replica.at(replica.now_ms()).value_at(LANE, 0.3)),
                             bits(self.server.sample(LANE, at=[0.3])["value"]))
            self.assertEqual(list(replica.updates())[-1].author, "Bea")
        self.assertTrue((Path(curvecast.__file__).parent / "curvecast.dll").is_file())

    def test_nothing_is_published_while_it_is_off(self):
        self.publish()
        press("live_link")
        move_lane(5)
        bpy.context.view_layer.update()
        self.assertFalse(bpy.app.timers.is_registered(live_link.tick))
        self.assertEqual(self.published_x(), 0)
        press("live_link")
        self.publish()
        self.assertEqual(self.published_x(), 5)

    def test_a_frozen_server_holds_up_nothing_and_then_gets_the_last_edit(self):
        self.publish()
        self.server.process.send_signal(signal.SIGSTOP)
        for x in range(1, 200):
            move_lane(x)
            run_until(lambda: True, "a turn")
        self.server.process.send_signal(signal.SIGCONT)
        self.publish()
        self.assertEqual(self.published_x(), 199)
        self.assertLessEqual(self.revision(), 3)

    def test_a_killed_server_is_shown_and_the_edit_follows_its_return(self):
        self.publish()
        self.server.kill()
        move_lane(5)
        run_until(lambda: "No server at" in panel_text(), "the error")
        self.server.start()
        self.publish()
        self.assertEqual(self.published_x(), 5)
        self.assertNotIn("No server", panel_text())

    def test_a_node_that_connects_but_is_unavailable_is_passed_over(self):
        calls = []

        class CutOff(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                calls.append(self.rfile.read(int(self.headers["Content-Length"])))
                self.wfile.write(b"HTTP/1.0 503 Unavailable\r\n\r\n")

        node = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), CutOff))
        threading.Thread(target=node.serve_forever, args=[0.01]).start()
        self.addCleanup(node.shutdown)
        preferences().url = f"http://127.0.0.1:{node.server_port},{self.server.url}"
        run_until(lambda: len(calls) > 1 or "lane: revision 1" in panel_text(), "the next call")
        self.assertEqual(len(calls), 1)

    def test_a_conflict_names_its_author_and_waits_for_the_user(self):
        self.publish()
        self.server.put(their_lane(7), author="Ada")
        move_lane(5)
        settle()
        self.assertIn(f'Ada changed "{LANE}" in revision 2', panel_text())
        self.server.put(their_lane(8), author="Cy")
        press("overwrite")
        settle()
        self.assertIn("Cy changed", panel_text())
        self.assertEqual(self.published_x(), 8)
        move_lane(6)
        press("overwrite")
        self.publish()
        self.assertEqual(self.published_x(), 6)

    def test_an_edit_between_the_check_and_the_publish_is_a_conflict(self):
        self.publish()
        real = curvecast.Client.publish

        def after_ada(client, **fields):
            self.server.put(their_lane(7), author="Ada")
            return real(client, **fields)

        curvecast.Client.publish = after_ada
        self.addCleanup(delattr, curvecast.Client, "publish")
        move_lane(5)
        settle()
        self.assertIn("Ada changed", panel_text())
        self.assertEqual(self.published_x(), 7)

    def test_a_name_that_is_taken_is_a_conflict_and_theirs_can_be_kept(self):
        self.server.put(their_lane(7), author="Ada")
        settle()
        self.assertIn("Ada changed", panel_text())
        press("keep_theirs")
        move_lane(5)
        run_until(lambda: "Ada" not in panel_text(), "the conflict to go")
        self.publish()
        self.assertEqual(self.published_x(), 7)

    def test_a_deletion_is_a_conflict(self):
        self.publish()
        self.server.put(deletes=[LANE], author="Ada")
        move_lane(5)
        settle()
        self.assertIn("Ada deleted", panel_text())
        press("overwrite")
        self.publish()
        self.assertEqual(self.published_x(), 5)

    def test_markers_and_labels_that_others_add_are_kept(self):
        self.publish()
        spec = self.server.get(LANE)["spec"]
        spec["labels"], spec["spline"]["markers"] = {"a": "b"}, [{"name": "gate", "point": 1}]
        self.server.put(spec)
        move_lane(5)
        self.publish()
        new = self.server.get(LANE)["spec"]
        self.assertEqual((self.published_x(), new["labels"], new["spline"]["markers"]),
                         (5, spec["labels"], spec["spline"]["markers"]))
        points = bpy.data.curves["lane"].splines[0].points
        points.add(1)
        points[2].co = (2, 0, 0, 1)
        self.publish()
        self.assertEqual(self.server.get(LANE)["spec"]["spline"]["markers"],
                         spec["spline"]["markers"])

    def test_a_reopened_file_tells_its_own_work_from_others(self):
        self.publish()
        path = self.save()
        self.reopen(path)
        move_lane(5)
        self.publish()
        self.assertEqual(self.published_x(), 5)
        self.save()
        self.server.put(their_lane(7), author="Ada")
        self.reopen(path)
        settle()
        self.assertIn("Ada changed", panel_text())
        self.assertEqual(self.published_x(), 7)

    def test_undo_is_published_with_no_conflict(self):
        self.publish()
        bpy.ops.ed.undo_push()
        move_lane(5)
        bpy.ops.ed.undo_push()
        self.publish()
        bpy.ops.ed.undo()
        self.publish()
        self.assertEqual((self.published_x(), self.revision()), (0, 3))

    def test_a_duplicate_may_not_take_the_same_name(self):
        bpy.data.objects["lane"].curvecast.asset = "lane"
        self.publish()
        twin = bpy.data.objects["lane"].copy()
        twin.location.x = 5
        bpy.context.collection.objects.link(twin)
        run_until(lambda: "is also published as" in panel_text(), "the refusal")
        self.assertEqual(self.published_x(), 0)

    def test_it_can_be_disabled_and_enabled(self):
        bpy.ops.preferences.addon_disable(module="curvecast_live")
        self.assertFalse(bpy.app.timers.is_registered(live_link.tick))
        bpy.ops.preferences.addon_enable(module="curvecast_live")
        preferences().url = self.server.url
        press("live_link")
        self.publish()
        self.assertEqual(self.names(), [LANE])


class AccessTest(LaneCase):
    server_options = {"tokens": True, "tls": True}

    def test_a_certificate_and_a_token_are_needed_and_the_token_is_never_saved(self):
        run_until(lambda: "certificate verify failed" in panel_text(), "the certificate's error")
        preferences().authority = str(self.server.certificate)
        preferences().token = "x" * 20
        run_until(lambda: "token" in panel_text(), "the token's error")
        preferences().token = TOKEN
        self.publish()
        self.assertEqual(self.names(), [LANE])
        bpy.ops.wm.save_userpref()
        saved = Path(bpy.utils.user_resource("CONFIG"), "userpref.blend").read_bytes()
        self.assertIn(self.server.url.encode(), saved)
        self.assertNotIn(TOKEN.encode(), saved + self.save().read_bytes())
