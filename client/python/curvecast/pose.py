"""Where the nodes of a sequence are: at one instant, and at many."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from . import _structs, v1
from ._arrays import Array, address, filled_array, new_array
from ._handle import Handle
from ._library import SHORT_BUFFER, check, decoded, lib
from .errors import Code, error_for, invalid
from .results import Vector

# The numbers of a node in each array. A matrix is column by column, as in glTF.
_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3, "matrix": 16}


class Node(NamedTuple):
    name: str
    # A row, which may come after its own, or None at the top.
    parent: int | None
    is_camera: bool


class Pose:
    """A sequence at one instant, as arrays with a row for each node.

    `View.pose` makes one, or fills yours again. With `world`, places are in the world, and not
    relative to each parent. `matrices` fills `matrix`, which alone shows a parent's shear.
    """

    #: They have the shapes (nodes, 3), (nodes, 4), (nodes, 3) and (nodes, 16).
    translation: Array
    rotation: Array
    scale: Array
    matrix: Array

    def __init__(self, *, world: bool = False, matrices: bool = False,
                 floats: bool = False) -> None:
        self._columns = [name for name in _WIDTHS if matrices or name != "matrix"]
        self._code = "f" if floats else "d"
        self._arrays = _structs.PoseArrays(type=bool(floats), world=bool(world))
        self._pose = _structs.Pose()
        self._layout = 0
        #: A new tuple, with new arrays, whenever the nodes or the properties change.
        self.nodes: tuple[Node, ...] = ()
        self._rows: dict[str, int] = {}
        self._properties: dict[tuple[str, str], slice] = {}
        self._allocate()

    @property
    def time_ms(self) -> float:
        """On the sequence's timeline."""
        return float(self._pose.time_ms)

    @property
    def done(self) -> bool:
        return bool(self._pose.done)

    @property
    def camera(self) -> int | None:
        """The row of the live camera, which looks along its own -Z."""
        return int(self._pose.camera) if self.nodes and self._pose.camera >= 0 else None

    @property
    def fov(self) -> float:
        """That camera's vertical field of view, in radians."""
        return float(self._pose.fov)

    @property
    def properties(self) -> dict[tuple[str, str], Vector]:
        """Those that place no node, by the names of the node and of the property."""
        values = self._values.tolist()
        return {key: tuple(values[part]) for key, part in self._properties.items()}

    def row_of(self, node: str) -> int:
        if node not in self._rows:
            raise error_for(Code.NOT_FOUND, f'the sequence has no node "{node}"')
        return self._rows[node]

    def _fill(self, view: Handle, sequence: Handle) -> None:
        status = lib.get_pose(view, sequence, self._arrays, self._pose)
        if status in (0, SHORT_BUFFER) and self._pose.layout != self._layout:
            self._read_layout(view, sequence)
            status = lib.get_pose(view, sequence, self._arrays, self._pose)
        check(status)

    def _read_layout(self, view: Handle, sequence: Handle) -> None:
        nodes, node, each = [], _structs.Node(), _structs.Property()
        for row in range(self._pose.node_count):
            check(lib.get_node(view, sequence, row, node))
            nodes.append(Node(decoded(node.name), None if node.parent < 0 else node.parent,
                              bool(node.is_camera)))
        self.nodes = tuple(nodes)
        self._rows = {node.name: row for row, node in enumerate(nodes)}
        self._properties = {}
        for row in range(self._pose.property_count):
            check(lib.get_property(view, sequence, row, each))
            key = nodes[each.node].name, decoded(each.name)
            self._properties[key] = slice(4 * row, 4 * row + each.dimensions)
        self._allocate()
        self._layout = self._pose.layout

    def _allocate(self) -> None:
        arrays = self._arrays
        arrays.node_capacity, arrays.property_capacity = len(self.nodes), self._pose.property_count
        shapes: dict[str, tuple[int, ...]] = {
            name: (arrays.node_capacity, _WIDTHS[name]) for name in self._columns}
        shapes["properties"] = (4 * arrays.property_capacity,)
        made = {name: new_array(shape, self._code, True) for name, shape in shapes.items()}
        # These keep the memory where the runtime writes, whatever becomes of the attributes.
        self._memories = {name: memoryview(array) for name, array in made.items()}
        for name, memory in self._memories.items():
            setattr(arrays, name, address(memory))
        self._values = made.pop("properties")
        vars(self).update(made)


@dataclass(frozen=True, eq=False)
class Poses:
    """A sequence at many times. `View.poses_at` and `Poses.from_bake` make one.

    Each array has a row for each time. A column that was not asked for has no rows.
    """

    nodes: tuple[str, ...]
    #: The times asked for.
    time_ms: Array
    #: They have the shapes (times, nodes, 3), and then 4, 3 and 16 in place of that 3.
    translation: Array
    rotation: Array
    scale: Array
    matrix: Array
    #: Those that place no node, by the names of the node and of the property: (times, dimensions).
    properties: dict[tuple[str, str], Array]
    #: The live camera's name, and its vertical field of view in radians. Empty if there is none.
    camera: tuple[str, ...]
    fov: Array

    @classmethod
    def from_bake(cls, pieces: Iterable[v1.BakeResponse]) -> "Poses":
        """Joins the pieces of a bake that has one job, which is for a sequence."""
        parts: list[Any] = []
        for piece in pieces:
            if piece.job != 0:
                raise invalid("pieces: must be those of one job")
            parts += filter(None, [piece.samples, piece.float_samples])
        return cls.from_samples(*parts)

    @classmethod
    def from_samples(cls, *parts: v1.Samples | v1.FloatSamples) -> "Poses":
        """Takes the samples of a sequence, in one message or in several."""
        first: Any = parts[0] if parts else v1.Samples()
        code = "f" if isinstance(first, v1.FloatSamples) else "d"

        def joined(columns: Iterable[Iterable[float]], *row_shape: int) -> Any:
            return filled_array(columns, row_shape, code)

        def column(name: str, *row_shape: int) -> Any:
            return joined((getattr(part, name) for part in parts), *row_shape)

        return cls(
            nodes=tuple(first.nodes), time_ms=column("time_ms"), fov=column("fov"),
            camera=tuple(name for part in parts for name in part.camera),
            properties={(each.node, each.name): joined(
                (part.channels[index].values for part in parts), each.dimensions or 1)
                for index, each in enumerate(first.channels)},
            **{name: column(name, len(first.nodes) or 1, width) for name, width in _WIDTHS.items()})
