"""skipplay artists"""

import json
import sys
from argparse import Namespace
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np

from skipplay.artists import texts
from skipplay.artists.roster import Roster
from skipplay.artists.similar import neighbours
from skipplay.cli.common import bar, open_library, settings_from, tell
from skipplay.errors import SkipplayError
from skipplay.library.index import Index, reading
from skipplay.library.snapshot import Snapshot
from skipplay.text import printable, roughly

_REQUESTS_AN_ARTIST = 2.5


def run(arguments: Namespace) -> None:
    if arguments.action == "similar" and not arguments.name:
        raise SkipplayError("artists similar needs a name; skipplay list artists shows them")
    snapshot, _ = open_library(settings_from(arguments))
    with reading(snapshot.folder) as index:
        (_fetch if arguments.action == "fetch" else _similar)(snapshot, index, arguments)


def _similar(snapshot: Snapshot, index: Index, arguments: Namespace) -> None:
    name = " ".join(arguments.name)
    found = neighbours(snapshot, index, name, arguments.by, slice(arguments.n))
    if arguments.by == "both" and not found.has_text:
        tell(f"by sound alone, as there is no text about {name}; skipplay artists fetch gets some")
    if arguments.json:
        print(json.dumps([each._asdict() for each in found.page]))
    elif not found.page:
        tell("no other artist has any text" if arguments.by == "text" else "the library has no other artist")
    else:
        width = min(32, max(len(each.artist) for each in found.page))
        for each in found.page:
            print(printable(f"{each.distance:6.3f}  {each.artist:{width}}  {', '.join(each.words)}").rstrip())


def _fetch(snapshot: Snapshot, index: Index, arguments: Namespace) -> None:
    """Those with the most tracks come first, and each is kept as it comes."""
    from skipplay.artists import articles
    from skipplay.artists.wikipedia import ENGLISH, Wikipedia

    api, contact = arguments.api or ENGLISH, arguments.contact
    if contact and not (contact.isascii() and contact.isprintable()):
        raise SkipplayError("--contact takes an email address or a web address, in ASCII")
    roster = Roster(snapshot, np.flatnonzero(snapshot.catalog.available))
    with texts.opened() as store, closing(Wikipedia(api, contact)) as wikipedia:
        if arguments.name:
            rows = [roster.find(index, " ".join(arguments.name))]
        else:
            unasked = np.flatnonzero(~np.isin(roster.keys, list(store.asked())))
            rows = unasked[np.argsort(-roster.sizes[unasked], kind="stable")].tolist()
        named = zip(roster.names(index, rows), rows, strict=True)
        if wanted := [(name, row) for name, row in named if name and articles.can_be_asked(name)]:
            _say_what_is_sent(len(wanted), api, contact, wikipedia.pace_s, asks=not arguments.yes)
        with bar() as show:
            for done, (name, row) in enumerate(wanted):
                show("fetching", done, len(wanted), None)
                store.keep(name, article := articles.article_for(wikipedia, name, roster.works(index, row)))
                found = article.title if article else "no article that is surely theirs"
                print(printable(f"{done + 1}/{len(wanted)}  {name}: {found}"), flush=True)
        asked = store.asked()
    print(f"{sum(asked.get(key, 0) for key in roster.keys.tolist()):,} of {len(roster.keys):,} artists have an article")


def _say_what_is_sent(count: int, api: str, contact: str | None, pace_s: float, *, asks: bool) -> None:
    tell(
        f"The names of {count:,} artists will be sent to {urlsplit(api).hostname}, "
        f"{'with your contact' if contact else 'and nothing else'}. "
        f"It takes about {roughly(count * _REQUESTS_AN_ARTIST * pace_s)}, and can be stopped and run again."
    )
    if not contact:
        tell("Wikipedia allows twenty times the speed if you give it an email address, with --contact.")
    if asks and sys.stdin.isatty():
        print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise SkipplayError("nothing was sent")
