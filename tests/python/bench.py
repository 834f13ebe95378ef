"""Times batches from Python against the same calls from bench.c. bench.sh runs it."""

import contextlib
import ctypes
import math
import sys
import timeit
from ctypes import c_void_p

import numpy as np

import curvecast
from real_server import Server

SIZES = (100, 1_000, 10_000)
ROUNDS = 200


def compare(title, count, in_python, c_function, *arguments):
    """Takes turns, and keeps the best of each, since other programs only ever slow one down."""
    c_function.restype = ctypes.c_double
    # About half a millisecond, and a row of targets takes ten times as long as any other.
    turns = max(1, (2_000 if title == "sample_targets" else 20_000) // count)
    python_us = c_us = math.inf
    for _ in range(ROUNDS):
        c_us = min(c_us, c_function(*arguments, turns) * 1e3 / turns)
        python_us = min(python_us, timeit.timeit(in_python, number=turns) * 1e6 / turns)
    assert c_us > 0
    print(f"{title:24}{count:8}{c_us:10.1f}{python_us:11.1f}{python_us / c_us:8.2f}")


def make_pack():
    points = np.random.default_rng(1).uniform(-100, 100, (64, 3)).tolist()
    with contextlib.ExitStack() as stack:
        server = Server(stack.callback)
        server.put({"name": "path", "spline": {"points": [{"position": p} for p in points]}}, *[
            {"name": f"{count}/{i}", "mover": {"spline": "path", "speed": 1 + i, "wrap": "LOOP"}}
            for count in SIZES for i in range(count)])
        return server.export("path", *map(str, SIZES)).read_bytes()


def main():
    c = ctypes.CDLL(sys.argv[1])
    replica = curvecast.Replica.open_pack(make_pack())
    view = replica.at(replica.now_ms() + 5000)
    print(f"{'':24}{'rows':>8}{'C, us':>10}{'Python, us':>11}{'ratio':>8}")
    for count in (*SIZES, 100_000):
        at = np.random.default_rng(2).uniform(0, view.describe("path").end, count)
        out = curvecast.Columns.allocate(count, 3)
        arguments = (view._handle, view._holds["path"], c_void_p(at.ctypes.data), count,
                     out._pointer)
        compare("sample_at, with out", count, lambda: view.sample_at("path", at, out=out),
                c.time_sample_at, *arguments)
        compare("sample_at, new arrays", count, lambda: view.sample_at("path", at),
                c.time_sample_at, *arguments)
        if count not in SIZES:
            continue
        movers = curvecast.MoverSet(str(count), 3)
        compare("MoverSet.sample", count, lambda: movers.sample(view, out=out),
                c.time_sample_movers, view._handle, movers._handle, out._pointer)
        targets = curvecast.Targets(movers.names)
        compare("sample_targets", count, lambda: view.sample_targets(targets, out=out),
                c.time_sample_targets, view._handle, targets._ids, count, out._pointer)
    for title, call in (("a new view", lambda: replica.at(replica.now_ms())),
                        ("move", lambda: view.move("100/1")),
                        ("value", lambda: view.value("100/1"))):
        print(f"{title}: {min(timeit.repeat(call, number=200, repeat=ROUNDS)) / 200 * 1e6:.1f} us")


if __name__ == "__main__":
    main()
