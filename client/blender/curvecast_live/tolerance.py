"""What cannot be held exactly is fitted within a tolerance, or else refused."""

from typing import NamedTuple


class Tolerance(NamedTuple):
    length: float
    # In radians.
    angle: float


class Refusal(Exception):
    """Its text tells the user why, and what to do."""
