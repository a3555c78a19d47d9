"""The key of each action, once the config has had its say."""

from textual.binding import Binding
from textual.keys import KEY_ALIASES, Keys, key_to_character

from skipplay import places
from skipplay.config.actions import ACTIONS
from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError

_NAMED = {key.value.rpartition("+")[2] for key in Keys} | set(KEY_ALIASES)


def bound_keys(settings: Settings) -> dict[str, str]:
    """A key that the config gives to one action is taken from the action that had it."""
    chosen = {name: _keys(name, keys) for name, keys in settings.keys.items()}
    taken = [key for keys in chosen.values() for key in keys]
    if twice := next((key for key in taken if taken.count(key) > 1), None):
        raise SkipplayError(f"{places.config_file()}: [keys] gives {twice} to two actions; keep one")
    return {
        name: ",".join(chosen.get(name, [key for key in action.key.split(",") if key not in taken]))
        for name, action in ACTIONS.items()
    }


def _keys(action: str, given: str) -> list[str]:
    typed = ["comma"] if given == "," else ["space"] if given == " " else [key.strip() for key in given.split(",")]
    keys = [
        binding.key
        for key in typed
        if key
        for binding in Binding.make_bindings([(key.lower() if key[1:] else key, action)])
    ]
    for key in keys:
        *modifiers, last = key.split("+")
        if not set(modifiers) <= {"ctrl", "shift", "alt", "super"} or not (last in _NAMED or key_to_character(last)):
            raise SkipplayError(
                f'{places.config_file()}: keys.{action} must be a key such as "x", "ctrl+x", "f5" or "space", '
                f"not {key!r}"
            )
    return keys
