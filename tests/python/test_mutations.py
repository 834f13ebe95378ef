"""Damaged messages give a value or the package's own error.

For a longer run, set CURVECAST_MUTATIONS to the number of inputs.
"""

import json
import os
import random
import sys
import unittest

import curvecast
from curvecast import _binary, v1
from real_server import ROOT

COUNT = int(os.environ.get("CURVECAST_MUTATIONS", 2000))

REPLIES = [
    {"stamp": {"revision": "7"},
     "assets": [{"spec": spec | {"labels": {"k": "é"}}, "patch": {"splices": [1, 300]}}]}
    for spec in json.loads((ROOT / "tests/fuzz/seeds/assets/railway.json").read_text())]

ODD_VALUES = [
    "null", "true", "-1", "-0", "0.5", "1e999", "NaN", "9" * 400, "9" * 5000, '""', '"nan"',
    '"18446744073709551616"', r'"\ud800"', "[]", "[null]", "[[]]", "{}", r'{"\ud800": 1}']


def with_damaged_bytes(seed, other, rng):
    """Most changes keep the length, since any other breaks the message around it."""
    data = bytearray(seed)
    for _ in range(rng.randint(1, 3)):
        at, start, size = rng.randrange(len(data)), rng.randrange(len(other)), rng.randint(1, 12)
        piece = rng.choice([rng.randbytes(1), bytes([data[at] ^ 1 << rng.randrange(8)]),
                            b"\xff" * size, other[start:start + size]])
        data[at:at + (len(piece) if rng.randrange(8) else rng.randrange(4))] = piece
    return bytes(data)


def with_damaged_json(seed, rng):
    """Replaces values, and now and then cuts the text short."""
    rate = rng.randrange(5, 65)

    def write(value):
        if rng.randrange(rate) == 0:
            return rng.choice(ODD_VALUES)
        if isinstance(value, list):
            return "[" + ",".join(map(write, value)) + "]"
        if isinstance(value, dict):
            return "{" + ",".join(f'"{key}":{write(item)}' for key, item in value.items()) + "}"
        return json.dumps(value)

    text = write(seed)
    return text if rng.randrange(20) else text[:rng.randrange(len(text))]


class MutationsTest(unittest.TestCase):
    def check_each(self, make_input, read):
        """Whatever is read can be written in both forms, and read again."""
        read_count = 0
        for _ in range(COUNT):
            given = make_input()
            with self.subTest(given=given):
                try:
                    reply = read(given)
                except curvecast.InvalidArgumentError:
                    continue
                read_count += 1
                data, values = reply.to_bytes(), reply.to_json()
                self.assertEqual(v1.GetResponse.from_bytes(data).to_bytes(), data)
                self.assertEqual(v1.GetResponse.from_json(values).to_json(), values)
        self.assertTrue(COUNT / 20 < read_count < COUNT, f"{read_count} of {COUNT} were read")

    def test_damaged_bytes(self):
        rng = random.Random(19)
        seeds = [v1.GetResponse.from_dict(reply).to_bytes() for reply in REPLIES]
        self.check_each(lambda: with_damaged_bytes(*rng.choices(seeds, k=2), rng),
                        v1.GetResponse.from_bytes)

    def test_damaged_json(self):
        rng = random.Random(19)
        self.check_each(lambda: with_damaged_json(rng.choice(REPLIES), rng),
                        v1.GetResponse.from_json)

    def test_a_message_in_many_parts_is_not_copied_for_each(self):
        part = b"\x0a\x02\x78\x01"  # A stamp that has only the unknown field 15.
        reply = v1.GetResponse.from_bytes(part * 3)
        records = reply.stamp._unknown_records
        _binary.merge(reply, part)
        self.assertIs(reply.stamp._unknown_records, records)
        self.assertEqual(reply.to_bytes(), b"\x0a\x08" + b"\x78\x01" * 4)

    def test_nesting_of_any_depth_is_refused(self):
        """Just short of the depth that json.loads refuses, only the error's text overflows."""
        for depth in range(2, sys.getrecursionlimit() + 10):
            nested = "[" * depth + "]" * depth
            with self.assertRaises(curvecast.InvalidArgumentError):
                v1.Asset.from_json('{"spline": {"points": [{"position": %s}]}}' % nested)
