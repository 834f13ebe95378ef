"""The generated messages, against Google's protobuf."""

import functools
import math
import random
import subprocess
import tempfile
import unittest

import numpy as np
from google.protobuf import descriptor_pb2, json_format, message_factory

import curvecast
from curvecast import v1
from real_server import ROOT, bits


@functools.cache
def google_classes():
    with tempfile.NamedTemporaryFile() as output:
        subprocess.run(["protoc", "-I", ROOT / "proto", "-o", output.name,
                        *ROOT.glob("proto/curvecast/v1/*.proto")], check=True)
        files = descriptor_pb2.FileDescriptorSet.FromString(output.read()).file
    return {name.removeprefix("curvecast.v1."): made
            for name, made in message_factory.GetMessages(files).items()}


def random_scalar(field, rng):
    if field.enum_type:
        return rng.choice(field.enum_type.values).number
    return rng.choice({
        field.CPPTYPE_DOUBLE: [0.0, 1.0, rng.uniform(-9, 9), 5e-324, 1e308, -math.inf],
        field.CPPTYPE_FLOAT: [0.0, 1.5, -0.25, math.inf],
        field.CPPTYPE_INT32: [0, -1, 2**31 - 1, -2**31],
        field.CPPTYPE_INT64: [0, -1, 2**63 - 1, -2**63],
        field.CPPTYPE_UINT32: [0, 300, 2**32 - 1],
        field.CPPTYPE_UINT64: [0, 300, 2**64 - 1],
        field.CPPTYPE_BOOL: [False, True],
        field.CPPTYPE_STRING: ["", 'a "b"\n', "łódź/🚂"],
    }[field.cpp_type])


def fill(message, rng):
    for field in message.DESCRIPTOR.fields:
        if rng.random() < 0.3:
            continue
        value = getattr(message, field.name)
        if field.message_type and field.message_type.GetOptions().map_entry:
            key, item = (random_scalar(part, rng) for part in field.message_type.fields)
            value[key] = item
        elif field.label == field.LABEL_REPEATED:
            for _ in range(rng.randrange(3)):
                if field.message_type:
                    fill(value.add(), rng)
                else:
                    value.append(random_scalar(field, rng))
        elif field.message_type:
            value.SetInParent()
            fill(value, rng)
        else:
            setattr(message, field.name, random_scalar(field, rng))
    return message


class MessagesTest(unittest.TestCase):
    def test_every_message_has_googles_bytes_and_json(self):
        rng = random.Random(1)
        self.assertIn("PublishRequest", google_classes())
        for name, google in google_classes().items():
            for _ in range(8):
                with self.subTest(name):
                    want = fill(google(), rng)
                    data = want.SerializeToString()
                    ours = getattr(v1, name).from_bytes(data)
                    self.assertEqual(ours.to_bytes(), data)
                    self.assertEqual(json_format.Parse(ours.to_json(), google()), want)
                    read = getattr(v1, name).from_json(json_format.MessageToJson(want))
                    self.assertEqual(read.to_bytes(), data)

    def test_minus_zero_and_nan_keep_their_bits(self):
        key = v1.Key.from_json('{"time_ms": -0, "value": [-0, "NaN", 0]}')
        for copy in (v1.Key.from_bytes(key.to_bytes()), v1.Key.from_json(key.to_json())):
            self.assertEqual(bits([copy.time_ms, *copy.value]), bits([-0.0, -0.0, math.nan, 0]))

    def test_what_a_newer_version_added_is_kept(self):
        data = b"\x08\x63" + b"\xf8\x07\x01"  # The kind 99, and the field 127.
        self.assertEqual(v1.Spline.from_bytes(data).to_bytes(), data)
        values = {"kind": "NURBS", "knots": [1], "closed": True}
        self.assertEqual(v1.Spline.from_dict(values, keep_unknown=True).to_dict(), values)

    def test_numpy_arrays_are_flattened(self):
        request = v1.NearestRequest(points=np.arange(4, dtype=np.float32).reshape(2, 2))
        self.assertEqual(request.to_dict(), {"points": [0, 1, 2, 3]})

    def test_an_error_names_the_field(self):
        spline = v1.Spline(points=[v1.SplinePoint(position=[0, "1"])])
        for attempt, reason in (
            (spline.to_bytes, r"Spline.points\[0\].position\[1\]: must be of type double"),
            (v1.BakeJob(count=-1).to_json, "BakeJob.count: must be of type uint64, got -1"),
            (v1.BakeJob(count=1, fps=2).to_bytes, "only one of count and fps"),
            (v1.BakeJob(target="lane").to_json, "BakeJob.target: must be of type Target"),
            (lambda: v1.Spline.from_json('{"pionts": []}'), "unknown field 'pionts'"),
            (lambda: v1.Spline.from_json('{"kind": "wavy"}'), "Spline.Kind has no value 'wavy'"),
            (lambda: v1.Spline.from_json("{"), "not JSON"),
            (lambda: v1.Asset.from_bytes(b"\x0a\x05ab"), "field 1 is cut short"),
        ):
            with self.subTest(reason), self.assertRaisesRegex(ValueError, reason) as caught:
                attempt()
            self.assertEqual(caught.exception.code, curvecast.Code.INVALID_ARGUMENT)

    def test_a_misspelt_attribute_is_refused(self):
        with self.assertRaises(AttributeError):
            v1.Spline().close = True
