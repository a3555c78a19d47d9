"""skipplay browse"""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from skipplay.atlas.tree import Group, Tree
from skipplay.cli.common import settings_from
from skipplay.library import groups
from skipplay.library.track import id_text
from skipplay.text import printable


def run(arguments: Namespace) -> None:
    tree = Tree(settings_from(arguments))
    depth = arguments.depth or (100 if arguments.json else 2)
    shown = list(_below(tree.root, depth, 0)) or [(tree.root, 0)]
    groups.keep([tree.root.seeds, *(group.seeds for group, _ in shown)])
    if arguments.json:
        print(json.dumps(_json(tree.root, depth, tree.names(tree.root.artists))))
        return
    for group, level in shown:
        about = f"{'    ' * level}{group.label} ({len(group.artists):,}): {group.sample}"
        print(id_text(groups.id_of(group.seeds)), printable(about), sep="  ")
    print("\nAny group seeds a station: skipplay start --seed ID")


def _below(group: Group, depth: int, level: int) -> Iterator[tuple[Group, int]]:
    for child in group.children if level < depth else ():
        yield child, level
        yield from _below(child, depth, level + 1)


def _json(group: Group, depth: int, names: list[str]) -> dict[str, Any]:
    return {
        "id": id_text(groups.id_of(group.seeds)),
        "label": str(group.label),
        "artists": [names[artist] for artist in group.artists],
        "seeds": list(map(id_text, group.seeds)),
        "children": [_json(child, depth - 1, names) for child in group.children] if depth else [],
    }
