"""A word that is typed with no text field open goes to the search, and its letters are no commands.

Most letters wait a moment to see whether a word follows. Those that cannot wait are taken back if one does.
"""

from collections.abc import Callable, Collection

from textual.app import App
from textual.events import Key
from textual.timer import Timer
from textual.widgets import Input

from skipplay.tui.dialogs import Confirmation, Dialog, Question
from skipplay.tui.search import Search

_WAIT_S = 0.3
_SAME_WORD_S = 0.6
_FOR_MOVING = "jkgJKG"
_FOR_MOVING_SIDEWAYS = "hl"  # where a list or the map takes them
_KEY_REPEAT = 3  # of one letter, which no word has


class TypingGuard:
    """`take_back` is given the time at which a word began, and `expect` a key that waits to be a command."""

    def __init__(
        self,
        app: App[None],
        *,
        search: Collection[str],
        at_once: Collection[str],
        take_back: Callable[[float], object],
        expect: Callable[[str], object],
    ) -> None:
        self._app, self._search_keys, self._at_once, self._take_back = app, search, at_once, take_back
        self._expect = expect
        self._letters: list[Key] = []  # of what may be a word
        self._held: list[Key] = []
        self._timer: Timer | None = None

    def intercepts(self, key: Key) -> bool:
        """It sees each key before anything else does."""
        app, screen = self._app, self._app.screen
        character = key.character if key.is_printable else None
        if isinstance(screen, Search) and character and (screen.typed or app.focused is None):
            screen.typed += character
            return True
        if isinstance(app.focused, Input) or isinstance(screen, Question) or not screen.is_attached:
            return False
        if character and character.isalpha():
            return self._takes_letter(key)
        self._letters = []
        self._release()
        if key.key in self._search_keys and key.key in screen.active_bindings:
            self._search("")  # at once, so that it is there for the next key
            return True
        return False

    def _takes_letter(self, key: Key) -> bool:
        if self._letters and key.time - self._letters[-1].time > _SAME_WORD_S:
            self._letters = []
        self._letters.append(key)
        is_asking = isinstance(self._app.screen, Confirmation)
        if is_asking and key.key in ("y", "n") and len(self._letters) <= 2:  # alone, or just after the key that asked
            return self._answers(key)
        bound = None if is_asking else self._app.screen.active_bindings.get(key.key)
        if bound is None or self._goes_on_from_the_held(key):
            self._take_back(self._letters[0].time)
            self._search("".join(each.character or "" for each in self._letters))
            return True
        is_a_move = key.key in _FOR_MOVING or (key.key in _FOR_MOVING_SIDEWAYS and bound.node is not self._app)
        is_repeating = [each.key for each in self._letters[-_KEY_REPEAT:]] == [key.key] * _KEY_REPEAT
        if is_a_move or is_repeating or key.key in self._at_once:
            self._release()
            return False
        self._held = [*self._take_held(), key]
        self._expect(key.key)
        self._timer = self._app.set_timer(_WAIT_S, self._release)
        return True

    def _answers(self, key: Key) -> bool:
        """An n says no, unless a word follows. A y may be part of a name, so the question stays."""
        self._held = [key] if key.key == "n" else []
        self._timer = self._app.set_timer(_WAIT_S, self._release)
        return True

    def _goes_on_from_the_held(self, key: Key) -> bool:
        """But a quick "e j e j" works down a list."""
        held = self._held[-1].key if self._held else key.key
        return held != key.key and (held.isupper() or key.key not in "jk")

    def _search(self, typed: str) -> None:
        self._take_held()
        self._letters = []
        while isinstance(self._app.screen, Dialog):
            self._app.screen.dismiss(None)
        self._app.push_screen(Search(typed))

    def _take_held(self) -> list[Key]:
        if self._timer:
            self._timer.stop()
        held, self._held = self._held, []
        return held

    def _release(self) -> None:
        for key in self._take_held():
            if bound := self._app.screen.active_bindings.get(key.key):
                bound.node.call_later(self._app.run_action, bound.binding.action, bound.node)
