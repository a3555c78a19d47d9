"""skipplay browse"""

from argparse import Namespace

from skipplay.atlas.kept import kept
from skipplay.cli.common import settings_from


def run(arguments: Namespace) -> None:
    settings, depth = settings_from(arguments), arguments.depth or (100 if arguments.json else 2)

    def make() -> bytes:
        from skipplay.atlas.library import Library
        from skipplay.atlas.outline import outline
        from skipplay.atlas.tree import Tree

        return outline(Tree(Library(settings)), depth, as_json=arguments.json).encode()

    print(kept(f"tree {depth} {arguments.json}", settings, make).decode())
