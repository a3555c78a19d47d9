"""Write what follows from the tables of commands, keys and words: the completions, and parts of the docs.

Run it after changing a command: contrib/run python contrib/generate.py
"""

import argparse
import re
from pathlib import Path

from skipplay.cli import IN_PROCESS, completions, parser
from skipplay.config.actions import ACTIONS
from skipplay.protocol.commands import COMMANDS
from skipplay.query.vocabulary import GENRES, MOODS, STATES

TOP = Path(__file__).parent.parent
_KEY_NAMES = {"minus": "-", "plus": "+", "slash": "/", "comma": ",", "question_mark": "?", "left": "←", "right": "→"}


def _table(heads, rows):
    lines = [heads, ["---"] * len(heads), *([cell.replace("|", r"\|") for cell in row] for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _usage(each):
    each.formatter_class = lambda prog: argparse.HelpFormatter(prog, width=999)
    return " ".join(each.format_usage().replace("[-h]", "").split()[2:])


def _with_table(page, name, table):
    return re.sub(rf"(<!-- {name} -->\n)(\|.*\n)*", lambda found: found[1] + table, page)


def _vocabulary():
    def listed(table):
        return "; ".join(
            f"**{name}**" + (f", {word.synonyms}" if word.synonyms else "") for name, word in table.items()
        )

    return _table(
        ["Kind", "Words and their synonyms"],
        [["Genres", listed(GENRES)], ["Sounds", listed(MOODS)], ["States", listed(STATES)]],
    )


def generated():
    """Each file, with what it should hold."""
    local = [[f"`{_usage(each)}`", each.description] for each in parser.build()[1].values()]
    remote = [
        [f"`{f'{name} {each.usage}'.strip()}`", each.help] for name, each in COMMANDS.items() if name not in IN_PROCESS
    ]
    keys = [
        (action.key.split(",")[0], action.label)
        for name, action in ACTIONS.items()
        if action.key and "show_" not in name
    ]
    keys = [[f"`{_KEY_NAMES.get(key, key)}`", label] for key, label in keys]
    half = (len(keys) + 1) // 2
    commands, tui = ((TOP / "docs" / name).read_text() for name in ("commands.md", "tui.md"))
    commands = _with_table(commands, "in process", _table(["Command", "What it does"], local))
    return {
        TOP / "docs/commands.md": _with_table(commands, "player", _table(["Command", "What it does"], remote)),
        TOP / "docs/words.md": _with_table((TOP / "docs/words.md").read_text(), "words", _vocabulary()),
        TOP / "docs/tui.md": _with_table(
            tui, "keys", _table(["Key", "Action"] * 2, map(list.__add__, keys, [*keys[half:], ["", ""]][:half]))
        ),
        **{
            TOP / "contrib/completions" / name: completions.script(shell)
            for shell, name in (("bash", "skipplay.bash"), ("zsh", "_skipplay"), ("fish", "skipplay.fish"))
        },
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)
