"""The options of a live replica, for C."""

from collections.abc import Iterable
from ctypes import c_char_p

from . import _structs
from ._addresses import clean_token, split_urls
from ._library import encoded
from ._schema import texts


def make_options(url: str | Iterable[str], prefixes: Iterable[str], token: str | None, name: str,
                 history_ms: float, overlay: str, spread: bool = False) -> _structs.Options:
    followed = [encoded("prefixes", prefix) for prefix in texts(prefixes)]
    return _structs.Options(
        url=encoded("url", ",".join(split_urls(url))), token=clean_token(token).encode() or None,
        name=encoded("name", name), prefixes=(c_char_p * len(followed))(*followed),
        prefix_count=len(followed), spread=spread, history_ms=history_ms,
        overlay=encoded("overlay", overlay))
