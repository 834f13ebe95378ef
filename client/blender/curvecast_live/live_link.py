"""Notices edits, and publishes them in the background.

Only the main thread touches Blender or the state here. One job runs at a time, so edits that come
meanwhile are published together.
"""

import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

import bpy

from . import settings
from .curvecast import Code, ConflictError, Error, UnavailableError
from .jobs import Copy, copy_object, prepare
from .ledger import Ledger
from .publishing import Conflict, publish
from .tolerance import Refusal

_TICK_SECONDS = 0.03
_THROTTLE_SECONDS = 0.1
_CHECK_SECONDS = 2.0


@dataclass
class Entry:
    """How one linked object is doing."""

    dirty: bool = True
    # The copy that was last published, or that could not be.
    settled: Copy | None = None
    revision: int = 0
    error: str = ""
    conflict: Conflict | None = None
    overwrite: dict[str, int] = field(default_factory=dict)
    started: float = 0


def _in_background(work: Callable[[], Any]) -> "Future[Any]":
    """On a daemon thread, so that a silent server cannot keep Blender from quitting."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as failure:
            future.set_exception(failure)

    threading.Thread(target=run, name="curvecast", daemon=True).start()
    return future


def _explain(failure: Exception) -> str:
    if isinstance(failure, (Error, Refusal)):
        return failure.message if isinstance(failure, Error) else str(failure)
    traceback.print_exception(failure)
    return f"The add-on failed: {failure!r}"


class LiveLink:
    def __init__(self) -> None:
        self.is_on = False
        self.connected = False
        # Why the server cannot be used.
        self.error = ""
        # By the object's name.
        self.entries: dict[str, Entry] = {}
        self._ledger: Ledger | None = None
        self._job: tuple[Future[Any], Entry | None] | None = None
        # The settings that all entries depend on, and each linked object's name in the catalog.
        self._inputs: Any = None
        self._linked: dict[str, str] = {}
        # Whether objects may have been linked, renamed or deleted since they were listed.
        self._must_list = True
        self._next_job = self._next_check = 0.0
        self._shown: Any = None
        # Counts the times that a node was unavailable. The next job starts with another.
        self._outages = 0

    @property
    def is_idle(self) -> bool:
        """Whether the server is there, and every edit so far has been published or refused."""
        busy = self._job is not None and self._job[1] is not None
        waiting = any(entry.dirty and not entry.conflict for entry in self.entries.values())
        return self.connected and not (busy or waiting or self._must_list)

    def start(self) -> None:
        if self._ledger is None:
            saved = (scene.curvecast.ledger for scene in bpy.data.scenes if not scene.library)
            self._ledger = Ledger(max(saved, key=len, default=""))
        self.is_on = True
        if not bpy.app.timers.is_registered(tick):
            bpy.app.timers.register(tick)

    def stop(self) -> None:
        """A publish that is under way still lands."""
        self.is_on = self.connected = False
        self.error = ""
        self.entries = {}
        self._inputs = None
        if bpy.app.timers.is_registered(tick):
            bpy.app.timers.unregister(tick)

    def forget_file(self) -> None:
        self.stop()
        self._ledger = self._job = None

    def save_ledger(self) -> None:
        """Only saving writes it to the file's data, since undo would take that back."""
        for scene in bpy.data.scenes:
            if self._ledger and not scene.library:
                scene.curvecast.ledger = self._ledger.text()

    def note_updates(self, scene: Any, depsgraph: Any) -> None:
        if not self.is_on:
            return
        self._must_list = True
        changed = {update.id.original for update in depsgraph.updates}
        for name, entry in self.entries.items():
            if obj := scene.objects.get(name):
                action = obj.animation_data and obj.animation_data.action
                entry.dirty |= not changed.isdisjoint((obj, obj.data, action))

    def note_everything(self) -> None:
        self._must_list = True
        for entry in self.entries.values():
            entry.dirty = True

    def overwrite(self, name: str) -> None:
        """Publishes an object over the edit that its conflict names."""
        if (entry := self.entries.get(name)) and entry.conflict:
            self.entries[name] = Entry(overwrite=entry.conflict.revisions)

    def advance(self) -> None:
        scene = bpy.context.scene
        if self._job and self._job[0].done():
            self._finish(*self._job)
        self._compare_inputs(scene)
        start = time.monotonic()
        if start >= self._next_job and not self._job:
            if self._must_list or start >= self._next_check:
                self._list_objects(scene)
            self._start_next(scene)
            # A large scene or object takes a while, and gets at most a fifth of the time.
            self._next_job = start + max(_THROTTLE_SECONDS, 5 * (time.monotonic() - start))
        self._redraw_if_changed()

    def _compare_inputs(self, scene: Any) -> None:
        """Finds the changes that Blender does not announce."""
        connection = settings.connection()
        inputs = (connection, scene.name, scene.curvecast.folder, settings.frame_ms(scene),
                  settings.tolerance(scene), scene.render.frame_map_old, scene.render.frame_map_new,
                  settings.object_edits)
        if inputs == self._inputs:
            return
        if self._inputs is None or connection != self._inputs[0]:
            self.entries, self.connected, self.error, self._next_check = {}, False, "", 0
            self._outages = 0
        self._inputs = inputs
        self.note_everything()

    def _list_objects(self, scene: Any) -> None:
        self._must_list = False
        linked = {obj.name: settings.asset_name(scene, obj)
                  for obj in scene.objects if obj.curvecast.linked}
        self.entries = {
            name: self.entries.get(name, Entry()) if asset == self._linked.get(name) else Entry()
            for name, asset in linked.items()}
        if linked != self._linked:
            # Two objects may have begun or ceased to share a name.
            self._linked = linked
            for entry in self.entries.values():
                entry.dirty = True

    def _start_next(self, scene: Any) -> None:
        now = time.monotonic()
        url, token, authority = settings.connection()
        nodes = url.split(",")
        first = self._outages % len(nodes)
        connection = ",".join(nodes[first:] + nodes[:first]), token, authority
        waiting = [name for name, entry in self.entries.items()
                   if self.connected and entry.dirty and not entry.conflict]
        for name in sorted(waiting, key=lambda name: self.entries[name].started):
            if self._start_publish(scene, name, connection) or time.monotonic() > now + 0.01:
                return
        if now >= self._next_check:
            self._job = _in_background(lambda: settings.make_client(*connection).probe()), None

    def _start_publish(self, scene: Any, name: str, connection: tuple[str, str, str]) -> bool:
        entry, ledger, author = self.entries[name], self._ledger or Ledger(), settings.author()
        entry.dirty, entry.started = False, time.monotonic()
        try:
            self._check_name(name)
            copy = copy_object(scene, scene.objects[name])
            if copy == entry.settled:
                return False
            make_assets = prepare(copy)
        except Exception as failure:
            entry.error, entry.settled = _explain(failure), None
            return False
        entry.settled = copy

        def work() -> int | Conflict:
            client = settings.make_client(*connection)
            return publish(client, ledger, copy.name, make_assets(client), author, entry.overwrite)

        self._job = _in_background(work), entry
        return True

    def _check_name(self, name: str) -> None:
        for other, asset in self._linked.items():
            if other != name and asset == self._linked[name]:
                raise Refusal(f'"{other}" is also published as "{asset}". Change the name of one.')

    def _finish(self, future: "Future[Any]", entry: Entry | None) -> None:
        self._job = None
        self._next_check = time.monotonic() + _CHECK_SECONDS
        try:
            result = future.result()
        except Exception as failure:
            self._outages += isinstance(failure, UnavailableError)
            has_no_token = isinstance(failure, Error) and failure.code == Code.UNAUTHENTICATED
            may_pass = has_no_token or isinstance(failure, (UnavailableError, ConflictError))
            if entry and not may_pass:
                entry.error = _explain(failure)
                return
            if entry:
                entry.dirty, entry.settled = True, None
            if not isinstance(failure, ConflictError):
                self.connected, self.error = False, _explain(failure)
            return
        if entry:
            entry.error, entry.overwrite = "", {}
            if isinstance(result, Conflict):
                entry.conflict = result
            else:
                entry.revision = result
        elif not self.connected:
            # The server may have come back with another store, so everything is checked again.
            self.entries = {name: Entry(overwrite=old.overwrite)
                            for name, old in self.entries.items()}
            self.connected, self.error = True, ""

    def _redraw_if_changed(self) -> None:
        shown = [(self.connected, self.error), *(
            (name, each.revision, each.error, each.conflict)
            for name, each in self.entries.items())]
        if shown != self._shown:
            self._shown = shown
            for window in bpy.context.window_manager.windows:
                for area in window.screen.areas:
                    for region in area.regions:
                        if area.type == "VIEW_3D" and region.type == "UI":
                            region.tag_redraw()


link = LiveLink()


def tick() -> float:
    """The timer. Blender runs none without a window, so a script must then call it."""
    if link.is_on:
        link.advance()
    return _TICK_SECONDS
