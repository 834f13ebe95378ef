"""Keeps what an asset has that Blender has no way to show, when Blender's version replaces it."""

from collections.abc import Iterator
from typing import Any

from .curvecast import Client, v1
from .point_map import PointMap
from .tolerance import Refusal

_NAMES_IN_A_CALL = 100
# Blender's floats leave a flat curve this far from its plane.
_FLAT = 1e-5


def without_additions(asset: v1.Asset) -> v1.Asset:
    """A copy with only what Blender sets."""
    own = v1.Asset.from_dict(asset.to_dict(), keep_unknown=True)
    own.labels = {}
    if own.track:
        own.track.markers, own.track.clock, own.track.wait_to_play = [], "", False
        own.track.drives = None
    if own.spline:
        own.spline.markers, own.spline.stepped_channels = [], []
        for point in own.spline.points:
            point.on, point.channels = None, {}
    return own


def _keep_flat(new: v1.Spline, old_dimensions: int) -> None:
    if old_dimensions == 2 and all(abs(point.position[2]) < _FLAT for point in new.points):
        for point in new.points:
            point.position, point.roll = point.position[:2], None


def _keep_places(name: str, new: v1.Spline, old: v1.Spline, moved: PointMap) -> None:
    new.markers = [v1.PathMarker(name=marker.name, point=moved(marker.point))
                   if marker.point is not None else marker for marker in old.markers]
    new.stepped_channels = old.stepped_channels
    # Where two land on one point, the one that has not moved comes last, and wins.
    for index in sorted(range(len(old.points)), key=moved.unmoved.__contains__):
        point = old.points[index]
        if point.channels:
            new.points[moved(index)].channels |= point.channels
        if not point.on:
            continue
        tied = new.points[moved(index, on_curve=True)]
        if tied.on:
            raise Refusal(f'This edit puts the junctions of "{name}" with "{tied.on.spline}" and '
                          f'"{point.on.spline}" on one point. Add a point for each.')
        tied.on, tied.position = point.on, []


def _point_fields(asset: v1.Asset) -> Iterator[tuple[str, Any, str]]:
    """Each field that may name another spline's point: that spline, the message, and the field."""
    for point in asset.spline.points if asset.spline else ():
        if point.on:
            yield point.on.spline, point.on, "point"
    route = asset.route or (asset.mover and asset.mover.route)
    for leg in route.legs if route else ():
        yield from ((leg.spline, leg, end) for end in ("from_point", "to_point"))
    if mover := asset.mover:
        yield from ((mover.spline, mover, end) for end in ("from_point", "to_point"))
        yield from ((mover.spline, stop, "point") for stop in mover.stops
                    if not stop.marker and stop.distance is None)


def _renumber(asset: v1.Asset, maps: dict[str, PointMap]) -> bool:
    """Returns whether it has changed."""
    changed = False
    for spline, message, field in _point_fields(asset):
        if spline.startswith("./"):
            spline = asset.name[:asset.name.rfind("/") + 1] + spline[2:]
        if spline in maps and (point := getattr(message, field)) is not None:
            setattr(message, field, maps[spline](point))
            changed |= getattr(message, field) != point
    return changed


def _neighbours(client: Client, folder: str) -> Iterator[v1.StoredAsset]:
    """The assets of a folder that may name points."""
    token = None
    while token != "":
        page = client.list(prefix=folder, page_size=_NAMES_IN_A_CALL, page_token=token or "")
        token = page.next_page_token
        names = [each.name for each in page.assets if each.kind in ("spline", "route", "mover")]
        yield from client.get(names=names).assets if names else ()


def keep_additions(client: Client, assets: list[v1.Asset],
                   stored: dict[str, v1.StoredAsset]) -> list[v1.StoredAsset]:
    """Gives `assets` the additions of those that are `stored`.

    Returns the other assets of their top folder that name points which are now numbered anew, with
    the new numbers.
    """
    maps = {}
    for asset in assets:
        if not (old := asset.name in stored and stored[asset.name].spec):
            continue
        asset.labels = old.labels
        if asset.track and old.track:
            asset.track.markers, asset.track.clock = old.track.markers, old.track.clock
            asset.track.wait_to_play, asset.track.drives = old.track.wait_to_play, old.track.drives
        if asset.spline and old.spline:
            _keep_flat(asset.spline, max(len(point.position) for point in old.spline.points)
                       or client.measure(target=v1.Target(name=asset.name)).dimensions)
            moved = PointMap(client, asset.name, old.spline, asset.spline)
            _keep_places(asset.name, asset.spline, old.spline, moved)
            if moved.renumbers:
                maps[asset.name] = moved
    if not maps:
        return []
    for asset in assets:
        _renumber(asset, maps)
    top, slash, _ = assets[0].name.partition("/")
    return [other for other in _neighbours(client, top if slash else "")
            if other.spec and other.spec.name not in stored and _renumber(other.spec, maps)]
