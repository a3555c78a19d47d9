"""What a key can do in the TUI, and the key that does it unless the config says otherwise."""

from typing import NamedTuple


class Action(NamedTuple):
    key: str  # with none, it is in the command palette
    label: str
    command: str = ""  # the words sent to the daemon; without any, the TUI acts itself


VIEWS = ("radio", "queue", "artists", "albums", "genres", "loved", "added", "history")

ACTIONS = {
    "skip": Action("s", "Skip", "skip"),
    "accept": Action("a", "Accept and move on", "accept"),
    "love": Action("l,asterisk", "Love", "love"),
    "unlove": Action("L", "Unlove", "unlove"),
    "next": Action("n", "Not now", "next"),
    "previous": Action("p", "Previous track", "previous"),
    "undo": Action("u", "Undo", "undo"),
    "ban": Action("b", "Ban this track", "ban"),
    "ban_artist": Action("B", "Ban this artist", "ban artist"),
    "toggle": Action("space", "Pause or play", "toggle"),
    "back": Action("left", "Back 10 s", "seek -10"),
    "forward": Action("right", "Forward 10 s", "seek +10"),
    "quieter": Action("minus", "Quieter", "volume -5"),
    "louder": Action("plus,equals_sign", "Louder", "volume +5"),
    "repeat": Action("R", "Repeat", "repeat"),
    "stop_after": Action("S", "Stop after this track", "stop-after"),
    "sleep": Action("Z", "Sleep timer"),
    "search": Action("slash", "Search"),
    "album": Action("C", "Show the playing album"),
    "stations": Action("o", "Stations: switch, save"),
    "map": Action("m", "Map"),
    "tree": Action("t", "Artist tree"),
    "settings": Action("comma", "Settings"),
    "thesis": Action("T", "Thesis mode"),
    "bans": Action("x", "Bans"),
    "failed": Action("f", "Files that failed"),
    "model": Action("M", "Get the neural model"),
    "help": Action("question_mark", "Help"),
    "leave": Action("q,ctrl+c", "Leave the music playing"),
    "stop": Action("Q", "Stop and quit"),
    **{f"show_{view}": Action(str(number), f"Show {view}") for number, view in enumerate(VIEWS, 1)},
    "heuristic": Action("", "Next heuristic"),
    "less_gap": Action("", "Smaller artist gap"),
    "more_gap": Action("", "Larger artist gap"),
    "less_variety": Action("", "Stay closer"),
    "more_variety": Action("", "More adventurous"),
}
