"""Curvecast's runtime and API.

A `Replica` follows a server or a pack, and a `View` of it is sampled locally with the server's
bits. A `Client` publishes and makes any other call. `v1` has the messages.
"""

from . import v1
from ._library import evaluator_version, local_ms
from ._version import __version__
from .camera import Camera, CameraSwitch, Subject
from .client import Client
from .columns import Column, Columns
from .errors import (AccessError, ClosedError, Code, ConflictError, Error, InvalidArgumentError,
                     NotFoundError, UnavailableError, error_for)
from .link import Close, Link, Open, Send
from .message import Message, Request
from .mover_set import MoverSet
from .pose import Node, Pose, Poses
from .relay import Relay
from .replica import Replica
from .results import (Description, Event, Frame, Motion, Nearest, Shot, Stamp, State, Time, Update,
                      Vector)
from .targets import Instance, Target, Targets
from .view import View

__all__ = [
    "AccessError", "Camera", "CameraSwitch", "Client", "Close", "ClosedError", "Code", "Column",
    "Columns", "ConflictError", "Description", "Error", "Event", "Frame", "Instance",
    "InvalidArgumentError", "Link", "Message", "Motion", "MoverSet", "Nearest", "Node",
    "NotFoundError", "Open", "Pose", "Poses", "Relay", "Replica", "Request", "Send", "Shot",
    "Stamp", "State", "Subject", "Target", "Targets", "Time", "UnavailableError", "Update",
    "Vector", "View", "__version__", "error_for", "evaluator_version", "local_ms", "v1",
]
