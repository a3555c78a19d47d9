"""Reading config.toml."""

from dataclasses import replace

from skipplay import places
from skipplay.analysis import model
from skipplay.config.settings import KEYS, Settings, plain_key
from skipplay.errors import SkipplayError
from skipplay.text import read_text


def load() -> Settings:
    return replace(read(places.config_file()), model_trouble=model.trouble())


def read(path: str) -> Settings:
    """The defaults, if there is no file."""
    try:
        source = read_text(path)
    except FileNotFoundError:
        return Settings()
    import tomli

    try:
        flat: dict[str, object] = {}
        for key, value in tomli.loads(source).items():
            if isinstance(value, dict) and plain_key(key) not in KEYS:
                flat |= {f"{key}.{inner}": item for inner, item in value.items()}
            else:
                flat[key] = value
        return Settings().changed(flat)
    except tomli.TOMLDecodeError as error:
        raise SkipplayError(f"{path} is not valid TOML: {error}; compare it with config.example.toml") from None
    except RecursionError:
        raise SkipplayError(f"{path} is nested too deeply; compare it with config.example.toml") from None
    except SkipplayError as error:
        raise SkipplayError(f"{path}: {error}") from None
