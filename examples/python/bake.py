#!/usr/bin/python3
"""Bakes evenly spaced samples of a Curvecast asset into a NumPy .npy file."""

import argparse
import os
import sys

import grpc
import numpy as np
import numpy.typing as npt

try:
    from curvecast.v1 import asset_pb2, bake_pb2, service_pb2_grpc
except ModuleNotFoundError as missing:
    sys.exit(f"{missing}. Install python3-protobuf, and run make-stubs.sh first.")


def bake(
    channel: grpc.Channel, name: str, count: int, token: str = ""
) -> tuple[npt.NDArray[np.float64], int]:
    """Returns `count` rows of the asset's value, and the revision that they come from.

    The rows are even in distance along a spline, or else in time, and include both ends.
    Raises grpc.RpcError if the server refuses, or if the stream is cut short.
    """
    job = bake_pb2.BakeJob(target=asset_pb2.Target(name=name), count=count)
    pieces = service_pb2_grpc.QueryServiceStub(channel).Bake(
        bake_pb2.BakeRequest(jobs=[job]),
        metadata=[("authorization", f"Bearer {token}")] if token else [],
    )
    piece: bake_pb2.BakeResponse
    for piece in pieces:
        samples = piece.samples
        if piece.first == 0:
            values = np.empty((piece.total, samples.dimensions))
        # A column is packed: x0 y0 x1 y1 and so on.
        rows = np.fromiter(samples.value, np.float64).reshape(samples.count, samples.dimensions)
        values[piece.first:piece.first + samples.count] = rows
    return values, piece.stamp.revision


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="A token is taken from $CURVECAST_TOKEN."
    )
    parser.add_argument("name", help="a spline, track, frame track or mover")
    parser.add_argument("output", help="the file to write")
    parser.add_argument("--count", type=int, default=1000, help="samples (default: %(default)s)")
    parser.add_argument(
        "--server",
        default=os.environ.get("CURVECAST_SERVER") or "127.0.0.1:7420",
        help="HOST:PORT (default: %(default)s)",
    )
    args = parser.parse_args()
    if not 1 <= args.count < 2**64:
        parser.error(f"--count: must be 1 or more and fit in 64 bits, got {args.count}")
    token = os.environ.get("CURVECAST_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        parser.error("$CURVECAST_TOKEN: must be one line of ASCII")

    try:
        with grpc.insecure_channel(args.server) as channel:
            values, revision = bake(channel, args.name, args.count, token)
        # Given a name instead of a file, NumPy would add ".npy" to it.
        with open(args.output, "wb") as file:
            np.save(file, values)
    except grpc.RpcError as error:
        sys.exit(f"{args.server}: {error.code().name}: {error.details()}")
    except (OSError, MemoryError) as error:
        sys.exit(str(error))
    print(f"{args.output}: {len(values)} x {values.shape[1]} from revision {revision}")


if __name__ == "__main__":
    main()
