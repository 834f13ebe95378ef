#!/usr/bin/env python3
"""Bakes evenly spaced samples of a Curvecast asset into a NumPy .npy file."""

import argparse
import os
import sys

try:
    import curvecast
    import numpy as np
    import numpy.typing as npt
    from curvecast import v1
except ModuleNotFoundError as missing:
    sys.exit(f"{missing}. Install NumPy and the curvecast wheel: see docs/python.md.")


def bake(client: curvecast.Client, name: str, count: int) -> tuple[npt.NDArray[np.float64], int]:
    """Returns `count` rows of the asset's value, and the revision that they come from.

    The rows are even in distance along a spline, or else in time, and include both ends.
    Raises curvecast.Error if the server refuses, or if the stream is cut short.
    """
    for piece in client.bake(jobs=[v1.BakeJob(target=v1.Target(name=name), count=count)]):
        samples, stamp = piece.samples, piece.stamp
        assert samples and stamp
        if piece.first == 0:
            values = np.empty((piece.total, samples.dimensions))
        # A column is packed: x0 y0 x1 y1 and so on.
        rows = np.reshape(samples.value, (samples.count, samples.dimensions))
        values[piece.first:piece.first + samples.count] = rows
        revision = stamp.revision
    return values, revision


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="A token is taken from $CURVECAST_TOKEN."
    )
    parser.add_argument("name", help="a spline, track, frame track or mover")
    parser.add_argument("output", help="the file to write")
    parser.add_argument("--count", type=int, default=1000, help="samples (default: %(default)s)")
    parser.add_argument(
        "--url", default="http://127.0.0.1:7421", help="the HTTP port (default: %(default)s)"
    )
    args = parser.parse_args()
    if not 1 <= args.count < 2**64:
        parser.error(f"--count: must be 1 or more and fit in 64 bits, got {args.count}")

    try:
        client = curvecast.Client(args.url, token=os.environ.get("CURVECAST_TOKEN"))
        values, revision = bake(client, args.name, args.count)
        # Given a name instead of a file, NumPy would add ".npy" to it.
        with open(args.output, "wb") as file:
            np.save(file, values)
    except (curvecast.Error, OSError, MemoryError) as error:
        sys.exit(str(error))
    print(f"{args.output}: {len(values)} x {values.shape[1]} from revision {revision}")


if __name__ == "__main__":
    main()
