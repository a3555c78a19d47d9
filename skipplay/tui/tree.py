"""The tree screen: artists in overlapping groups, any of which can seed a station."""

import asyncio
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static, Tree
from textual.widgets.tree import TreeNode

from skipplay.atlas import tree
from skipplay.atlas.tree import Group
from skipplay.errors import SkipplayError
from skipplay.library.track import id_text
from skipplay.text import printable
from skipplay.tui.atlas_loader import AtlasLoader
from skipplay.tui.bars import KeyBar
from skipplay.tui.lines import plain
from skipplay.tui.orders import order

_INDENTED = 16  # columns, a few levels down


class TreeScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "seed", "Start a station", priority=True),
        Binding("right,l", "unfold", "Open", priority=True),
        Binding("left,h", "fold", "Close", priority=True),
        Binding("j", "step(1)", show=False),
        Binding("k", "step(-1)", show=False),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, loader: AtlasLoader) -> None:
        super().__init__()
        self._loader = loader
        self._groups: Tree[Group] = Tree("")
        self._groups.show_root = False

    def compose(self) -> ComposeResult:
        yield Static("Grouping the artists…", id="heading")
        yield self._groups
        yield KeyBar()

    @work
    async def on_mount(self) -> None:
        try:
            root = (await asyncio.to_thread(tree.Tree, await self._loader.library())).root
        except SkipplayError as error:
            self.query_one("#heading", Static).update(plain(str(error)))
            return
        await self._fill(self._groups.root, root)
        self.query_one("#heading", Static).update(plain(f"{len(root.artists):,} artists", "bold"))
        self._groups.cursor_line = 0

    async def on_tree_node_expanded(self, event: Tree.NodeExpanded[Group]) -> None:
        if event.node.data and not event.node.children:
            await self._fill(event.node, event.node.data)

    def action_step(self, lines: int) -> None:
        self._groups.move_cursor_to_line(max(0, min(self._groups.last_line, self._groups.cursor_line + lines)))

    def action_unfold(self) -> None:
        if node := self._groups.cursor_node:
            node.expand()

    def action_fold(self) -> None:
        if (
            (node := self._groups.cursor_node)
            and (open_one := node if node.is_expanded else node.parent)
            and not open_one.is_root
        ):
            self._groups.move_cursor(open_one.collapse())

    async def action_seed(self) -> None:
        node = self._groups.cursor_node
        if (
            node
            and node.data
            and await order(self.app, "start", *(f"--seed={id_text(track)}" for track in node.data.seeds))
        ):
            self.app.pop_screen()

    async def _fill(self, node: TreeNode[Group], group: Group) -> None:
        children = await asyncio.to_thread(lambda: [(child, child.sample) for child in group.children])
        for child, sample in children:
            label = Text.assemble(
                (printable(str(child.label)), "bold"), (printable(f"  {len(child.artists):,}: {sample}"), "dim")
            )
            label.truncate(self.size.width - _INDENTED, overflow="ellipsis")
            node.add(label, child)
        for artist in [] if children else await asyncio.to_thread(group.one_by_one):
            node.add_leaf(Text(printable(artist.label.name)), artist)
