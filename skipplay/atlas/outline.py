"""The tree as text or as JSON. The ids in it are kept, so that they can seed a station."""

import json
from collections.abc import Iterator
from typing import Any

from skipplay.atlas.tree import Group, Tree
from skipplay.library import shown
from skipplay.library.track import id_text
from skipplay.text import printable


def outline(tree: Tree, depth: int, *, as_json: bool) -> str:
    groups = list(_below(tree.root, depth, 0)) or [(tree.root, 0)]
    shown.keep_groups([tree.root.seeds, *(group.seeds for group, _ in groups)])
    if as_json:
        return json.dumps(_json(tree.root, depth, tree.names(tree.root.artists)))
    lines = [
        f"{_id(group)}  {'    ' * level}{group.label} ({len(group.artists):,}): {group.sample}"
        for group, level in groups
    ]
    return "\n".join([*map(printable, lines), "", "Any group seeds a station: skipplay start --seed ID"])


def _below(group: Group, depth: int, level: int) -> Iterator[tuple[Group, int]]:
    for child in group.children if level < depth else ():
        yield child, level
        yield from _below(child, depth, level + 1)


def _json(group: Group, depth: int, names: list[str]) -> dict[str, Any]:
    return {
        "id": _id(group),
        "label": str(group.label),
        "artists": [names[artist] for artist in group.artists],
        "seeds": list(map(id_text, group.seeds)),
        "children": [_json(child, depth - 1, names) for child in group.children] if depth else [],
    }


def _id(group: Group) -> str:
    return id_text(shown.group_id(group.seeds))
