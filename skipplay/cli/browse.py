"""skipplay browse"""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from skipplay.atlas.tree import Group, open_tree
from skipplay.cli.common import settings_from
from skipplay.library.track import id_text
from skipplay.text import printable


def run(arguments: Namespace) -> None:
    root = open_tree(settings_from(arguments))
    if arguments.json:
        print(json.dumps(_json(root, arguments.depth or 100)))
    else:
        print(*map(printable, _lines(root, arguments.depth or 2, "")), sep="\n")
        print("\nAny group seeds a station: skipplay start --seed ID")


def _json(group: Group, depth: int) -> dict[str, Any]:
    return {
        "label": group.label,
        "artists": [artist.name for artist in group.artists],
        "seeds": list(map(id_text, group.seeds)),
        "children": [_json(child, depth - 1) for child in group.children] if depth else [],
    }


def _lines(group: Group, depth: int, indent: str) -> Iterator[str]:
    for child in group.children or ([] if indent else [group]):
        names = ", ".join(artist.name for artist in child.artists[:3]) + (", …" if child.artists[3:] else "")
        yield f"{id_text(child.seeds[0])}  {indent}{child.label} ({len(child.artists)}): {names}"
        if depth > 1:
            yield from _lines(child, depth - 1, indent + "    ")
