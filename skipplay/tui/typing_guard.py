"""Telling a word that is typed by mistake from keys that are meant as commands."""

_SAME_WORD_S = 0.6
_QUICK_S = 0.3  # also how long a capital waits to see whether a word follows
_THREE_LETTERS_S = 0.35  # quicker than anyone gives three commands
_FOR_MOVING = "jkJKG"


class TypingGuard:
    """It is shown each letter that is pressed outside a text field."""

    wait_s = _QUICK_S

    def __init__(self) -> None:
        self._letters: list[tuple[str, float]] = []

    def word_after(self, letter: str, at: float, *, is_a_command: bool) -> str | None:
        """The word so far, once it is plain that one is being typed."""
        if self._letters and at - self._letters[-1][1] > _SAME_WORD_S:
            self.forget()
        self._letters.append((letter, at))
        last = self._letters[-3:]
        is_a_burst = len({each for each, _ in last} - set(_FOR_MOVING)) == 3 and at - last[0][1] < _THREE_LETTERS_S
        follows_a_capital = (
            len(last) > 1 and self.waits(last[-2][0]) and last[-2][0] != letter and at - last[-2][1] < _QUICK_S
        )
        if is_a_command and not is_a_burst and not follows_a_capital:
            return None
        word = "".join(each for each, _ in self._letters)
        self.forget()
        return word

    def waits(self, letter: str) -> bool:
        return letter.isupper() and letter not in _FOR_MOVING

    def forget(self) -> None:
        self._letters = []
