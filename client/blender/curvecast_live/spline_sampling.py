"""Has the server evaluate a spline, whether or not it is stored."""

import numpy as np

from .curvecast import Client, error_for, v1
from .geometry import Array

_MOST_IN_A_CALL = 20_000


def target_of(spline: v1.Spline | str) -> v1.Target:
    """A string names a stored spline or route."""
    if isinstance(spline, str):
        return v1.Target(name=spline)
    return v1.Target(asset=v1.Asset(spline=spline))


def in_3d(vectors: Array) -> Array:
    """Rows of one to three numbers, with zeros after them."""
    rows = np.reshape(vectors, (len(vectors), -1))[:, :3]
    return np.pad(rows, ((0, 0), (0, 3 - rows.shape[1])))


def sample_columns(client: Client, spline: v1.Spline | str, at_u: Array,
                   *columns: v1.Samples.Column) -> list[Array]:
    """An array for each column, with a number or a vector for each of `at_u`."""
    target = target_of(spline)
    found: list[list[float]] = [[] for _ in columns]
    for first in range(0, len(at_u), _MOST_IN_A_CALL):
        [result] = client.sample(queries=[v1.SampleQuery(
            target=target, axis=v1.Axis.Kind.U, at=at_u[first:first + _MOST_IN_A_CALL],
            columns=columns)]).results
        if result.problem:
            raise error_for(result.problem.code, result.problem.message)
        for column, values in zip(columns, found):
            values += getattr(result.samples, column.name.lower())
    return [np.array(values) if len(values) == len(at_u) else np.reshape(values, (len(at_u), -1))
            for values in found]
