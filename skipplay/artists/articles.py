"""Which article is an artist's own. In doubt, none is."""

import re
import string
from collections.abc import Collection, Iterable

from skipplay.artists import subjects
from skipplay.artists.subjects import plain
from skipplay.artists.texts import Article
from skipplay.artists.wikipedia import Page, Wikipedia
from skipplay.text import bare

_KINDS = ("band", "musician", "singer", "rapper", "composer", "group", "DJ", "disambiguation")
_NO_TITLE = re.compile(r"[#<>\[\]|{}\ufffd\ud800-\udfff]|^.{200}")
_NOBODY = re.compile(r"various( artists)?|va|unknown( artist)?|anonymous|traditional|(no )?artist|soundtrack")
_USUAL_WORKS = re.compile(r".*\b(greatest hits|best of|collection|anthology|unknown|untitled|track \d+)\b.*")
_MOST_NAMESAKES = 6
_ENOUGH_WORKS = 5


def can_be_asked(name: str) -> bool:
    return not _NO_TITLE.search(name) and not _NOBODY.fullmatch(bare(name))


def article_for(wikipedia: Wikipedia, name: str, works: Iterable[str]) -> Article | None:
    """`works` are the titles and albums that the library has by them. They are never sent."""
    namesakes = _namesakes(wikipedia, name)
    if len(namesakes) > _MOST_NAMESAKES:
        return None
    articles = [article for page in namesakes if (article := _read(wikipedia, page, name))]
    telling = _telling(name, works)
    mentions = sorted(((_mentions(article.text, telling), article) for article in articles), reverse=True)
    if not mentions:
        return None
    most, best = mentions[0]
    if len(mentions) > 1:
        return best if most > 2 * mentions[1][0] else None
    # A name of one word is often another's too, whom Wikipedia may not know.
    is_unlikely = " " not in plain(name) and len(telling) >= _ENOUGH_WORKS
    return best if most or not is_unlikely else None


def _namesakes(wikipedia: Wikipedia, name: str) -> list[Page]:
    """The pages under this name that may be about a musician."""
    name = name.removesuffix(", The")
    spellings = dict.fromkeys([name, string.capwords(name), re.sub("^[Tt]he ", "", name)])
    titles = [*spellings, f"The {[*spellings][-1]}", *(f"{each} ({kind})" for each in spellings for kind in _KINDS)]
    pages = wikipedia.pages(titles)
    for page in [page for page in pages if page.is_disambiguation][:2]:
        pages += [linked for linked in wikipedia.linked_from(page.title) if plain(linked.title) == plain(name)]
    return [
        page
        for page in dict.fromkeys(pages)
        if not page.is_disambiguation and (subjects.is_a_musician(page.description) or not page.description)
    ]


def _read(wikipedia: Wikipedia, page: Page, name: str) -> Article | None:
    text = wikipedia.text(page.title)
    is_a_musician = subjects.is_a_musician(page.description or subjects.description_in(text))
    return Article(page.title, text) if text and is_a_musician and subjects.goes_by(name, page.title, text) else None


def _telling(name: str, works: Iterable[str]) -> set[str]:
    """Those that an article would hardly hold by chance."""
    titles = {plain(re.split(r" [(\[]", work)[0]) for work in works}
    return {
        title
        for title in titles
        if " " in title and len(title) >= 8 and title not in plain(name) and not _USUAL_WORKS.fullmatch(title)
    }


def _mentions(text: str, works: Collection[str]) -> int:
    words = f" {bare(text, ' ')} "
    return sum(f" {work} " in words for work in works)
