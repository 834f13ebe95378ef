"""Publishes one object's assets, unless that would overwrite someone else's edit."""

import contextlib
from typing import NamedTuple

from .additions import keep_additions, without_additions
from .curvecast import Client, NotFoundError, v1
from .ledger import Ledger, digest

_MAYBE_ABSENT = ""


class Conflict(NamedTuple):
    """Says who changed what, and gives the revisions that the user may choose to overwrite."""

    text: str
    revisions: dict[str, int]


def _fetch(client: Client, names: list[str]) -> dict[str, v1.StoredAsset]:
    with contextlib.suppress(NotFoundError):
        return dict(zip(names, client.get(names=names).assets))
    if len(names) == 1:
        return {}
    middle = len(names) // 2
    return _fetch(client, names[:middle]) | _fetch(client, names[middle:])


def _describe_edit(client: Client, name: str, revision: int) -> str:
    page = client.list_revisions(prefix=name, before_revision=revision + 1, page_size=1)
    commit = next((each for each in page.commits if each.revision == revision), v1.Commit())
    return f'{commit.author or "Someone"} changed "{name}" in revision {revision}.'


def _describe_deletion(client: Client, name: str) -> str:
    """Empty if the history has none, as on a server that has never had the asset."""
    deletion = v1.Change(name=name, kind=v1.Change.Kind.DELETED)
    page = client.list_revisions(prefix=name)
    while True:
        for commit in page.commits:
            if deletion in commit.changes:
                who = commit.author or "Someone"
                return f'{who} deleted "{name}" in revision {commit.revision}.'
        if page.next_before_revision is None:
            return ""
        page = client.list_revisions(prefix=name, before_revision=page.next_before_revision)


def _own_part(asset: v1.Asset) -> str:
    """The digest of all but the additions, so that someone who adds a marker makes no conflict."""
    return digest(without_additions(asset))


def publish(client: Client, ledger: Ledger, group: str, assets: list[v1.Asset], author: str,
            overwrite: dict[str, int]) -> int | Conflict:
    """Puts `assets`, deletes those that `group` no longer has, and returns the revision.

    `overwrite` has the revisions of a conflict that the user has seen. A later edit is another.
    Raises ConflictError if someone publishes meanwhile: calling it again then says who.
    """
    mine = {asset.name: _own_part(asset) for asset in assets}
    known = ledger.digests(group)
    names = sorted({*mine, *known})
    if not names:
        return 0
    stored = _fetch(client, names)
    theirs = {name: _own_part(each.spec or v1.Asset()) for name, each in stored.items()}
    revisions = {name: stored[name].revision if name in stored else 0 for name in names}
    edits = [_describe_edit(client, name, revisions[name]) for name, found in theirs.items()
             if found != mine.get(name) and found not in known.get(name, ())
             and overwrite.get(name) != revisions[name]]
    edits += [_describe_deletion(client, name) for name in mine
              if name not in stored and _MAYBE_ABSENT not in known.get(name, [_MAYBE_ABSENT])
              and overwrite.get(name) != 0]
    if text := " ".join(filter(None, edits)):
        return Conflict(text, revisions)

    puts = list(assets)
    for other in keep_additions(client, assets, stored):
        assert other.spec
        puts.append(other.spec)
        revisions[other.spec.name] = other.revision
    # A junction takes the place of its point's position.
    mine = {asset.name: _own_part(asset) for asset in assets}
    # If the reply is lost, the server may have either.
    ledger.record(group, {
        name: [theirs.get(name, _MAYBE_ABSENT), mine.get(name, _MAYBE_ABSENT)] for name in names})
    reply = client.publish(puts=puts, deletes=[name for name in stored if name not in mine],
                           expected_revisions=revisions, author=author, note="From Blender")
    ledger.record(group, {name: [found] for name, found in mine.items()})
    return reply.stamp.revision if reply.stamp else 0
