"""What this file last published, by which its own work is told from someone else's.

It holds digests of the assets and not their revisions, which mean nothing on another server.
"""

import hashlib
import json
import threading

from .curvecast import v1


def digest(asset: v1.Asset) -> str:
    return hashlib.sha256(json.dumps(asset.to_dict(), sort_keys=True).encode()).hexdigest()[:32]


class Ledger:
    """For each object's name in the catalog, the digests that each of its assets may have.

    An asset has several while it is not known whether a publish has arrived. For any thread.
    """

    def __init__(self, text: str = "") -> None:
        self._lock = threading.Lock()
        self._groups: dict[str, dict[str, list[str]]]
        try:
            self._groups = {str(group): {str(name): list(digests) for name, digests in each.items()}
                            for group, each in json.loads(text).items()}
        except (ValueError, TypeError, AttributeError):
            self._groups = {}

    def text(self) -> str:
        with self._lock:
            return json.dumps(self._groups, sort_keys=True)

    def digests(self, group: str) -> dict[str, list[str]]:
        with self._lock:
            return dict(self._groups.get(group, {}))

    def record(self, group: str, digests: dict[str, list[str]]) -> None:
        with self._lock:
            self._groups[group] = digests
