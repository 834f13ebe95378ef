"""The checks of a server's addresses and token, which a client and a replica share."""

from collections.abc import Iterable
from urllib.parse import SplitResult, urlsplit

from ._schema import texts
from .errors import invalid

DEFAULT_URL = "http://127.0.0.1:7421"


def split_urls(urls: str | Iterable[str]) -> list[str]:
    """One URL for each node, from a list or from text with commas."""
    nodes = [url.strip() for text in texts(urls) for url in text.split(",")]
    if not nodes:
        raise invalid("url: must name a server, got none")
    return nodes


def parse_http_url(url: str) -> SplitResult:
    # Other errors repeat the URL.
    if "@" in url or "?" in url:
        raise invalid("url: must have no user and no query; a token has its own option")
    try:
        parts = urlsplit(url)
        is_plain = url.isascii() and url.isprintable() and " " not in url
        if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise invalid(f'url: must be like "{DEFAULT_URL}", got "{url}"')


def clean_token(token: str | None) -> str:
    """Drops the line end that a token file has. The error does not repeat the token."""
    token = (token or "").strip()
    if not (token.isascii() and token.isprintable()):
        raise invalid("token: must be one line of ASCII")
    return token
