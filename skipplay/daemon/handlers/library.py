"""The commands about the library and the settings."""

from dataclasses import replace

from skipplay.analysis import model
from skipplay.config import file
from skipplay.config.settings import FIXED, LIVE, MPD, plain_key
from skipplay.daemon.finder import looked_up
from skipplay.daemon.handlers.call import Call
from skipplay.daemon.status import status
from skipplay.errors import SkipplayError
from skipplay.library.index import Index
from skipplay.playback import libmpv
from skipplay.player import events
from skipplay.protocol.replies import Answer
from skipplay.stations import preferences

_PAGE = 1000


async def search(call: Call) -> Answer:
    return await call.finder.ask(lambda asking: asking.lookup.search(call.text), call.request.cwd)


async def list_page(call: Call) -> Answer:
    what, *words = call.request.words
    page = call.request.page(_PAGE)
    return await call.finder.ask(lambda asking: asking.page_of(what.lower(), " ".join(words), page), call.request.cwd)


async def failed(call: Call) -> Answer:
    failures = await call.finder.from_index(lambda index: index.failures(1000))
    return {"failed": [{"path": path, "reason": reason} for path, reason in failures]}


async def rescan(call: Call) -> None:
    await configure(call, {}, read_config=True)
    await call.finder.follow_library()
    call.runtime.indexing.scan(call.runtime.indexing.roots)


async def set_live(call: Call) -> Answer:
    name, *words = call.request.words
    key, value = plain_key(name), " ".join(words)
    if key not in LIVE:
        raise SkipplayError(f"set changes {', '.join(LIVE)}, not {name}; the rest is in the config file")
    if key in ("crossfade", "audio_output") and call.runtime.state.settings.player == MPD:
        raise SkipplayError(f"MPD has its own {key.replace('_', ' ')}; set it there, with mpc or any other client")
    to_remember = key, preferences.overruling(call.runtime.configured, key, value)
    await configure(call, {key: value}, read_config=False, to_remember=to_remember)
    if key == "measure":
        await call.finder.follow_library()
    return {"message": f"{key} is {status(call.runtime).get(key, value)}"}


async def configure(
    call: Call, changes: dict[str, object], *, read_config: bool, to_remember: tuple[str, str] | None = None
) -> None:
    """What `set` can change outlasts a new reading of the config."""
    before = settings = call.runtime.state.settings
    if read_config:
        call.runtime.configured = await looked_up(file.load)
        settings = replace(call.runtime.configured, **{key: getattr(before, key) for key in LIVE + FIXED})
    elif "measure" in changes:
        settings = replace(before, model_trouble=await looked_up(model.trouble))
    settings = settings.changed(changes)
    if "measure" in changes:
        settings.recipe.check_usable((await call.finder.from_index(Index.counts)).found)
    if settings.audio_output != before.audio_output and settings.player != MPD:
        await looked_up(lambda: libmpv.check_output(settings.audio_output))
    await call.runtime.submit(events.Configure(settings, to_remember))
