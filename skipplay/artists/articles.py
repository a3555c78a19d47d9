"""Which article is an artist's own. In doubt, none is."""

import re
import string
from collections.abc import Collection, Iterable

from skipplay.artists.texts import Article
from skipplay.artists.wikipedia import Page, Wikipedia
from skipplay.text import bare

_KINDS = ("band", "musician", "singer", "rapper", "composer", "group", "DJ", "disambiguation")
_MUSICIAN = re.compile(
    r"\b(band|duo|trio|quartet|quintet|ensemble|orchestra|choir|supergroup|musicians?|singers?|vocalist|songwriter"
    r"|rapper|dj|composer|conductor|crooner|soprano|tenor|baritone|drummer|trumpeter|fiddler|bandleader"
    r"|(guitar|pian|violin|viol|cell|saxophon|bass|organ|harpsichord|luten|flaut|flut|harp|clarinet|trombon|keyboard"
    r"|percussion|instrumental|sitar|accordion|vibraphon)ist|(record|music) producer|(recording|music|musical) artist"
    r"|(music|musical|vocal|girl|boy|pop|rock|rap|hop|folk|soul|jazz|reggae|disco|funk|dance|r&b)"
    r" (group|project|collective))\b",
    re.IGNORECASE,
)
_THEIR_WORK = re.compile(
    r"\b(albums?|songs?|single|ep|film|series|episode|novel|tour|discography|list)\b(?!-)", re.IGNORECASE
)
_NO_TITLE = re.compile(r"[#<>\[\]|{}\ufffd\ud800-\udfff]|^.{200}")
_NOBODY = re.compile(r"various( artists)?|va|unknown( artist)?|anonymous|traditional|(no )?artist|soundtrack")
_USUAL_WORKS = re.compile(r".*\b(greatest hits|best of|collection|anthology|unknown|untitled|track \d+)\b.*")
_MOST_NAMESAKES = 6
_OPENING = 300  # letters, in which an article names its subject
_ENOUGH_WORKS = 5


def can_be_asked(name: str) -> bool:
    return not _NO_TITLE.search(name) and not _NOBODY.fullmatch(bare(name))


def article_for(wikipedia: Wikipedia, name: str, works: Iterable[str]) -> Article | None:
    """`works` are the titles and albums that the library has by them. They are never sent."""
    namesakes = _namesakes(wikipedia, name)
    if len(namesakes) > _MOST_NAMESAKES:
        return None
    articles = [Article(page.title, wikipedia.text(page.title)) for page in namesakes]
    articles = [
        article
        for article, page in zip(articles, namesakes, strict=True)
        if _is_about(name, article) and (page.description or _is_musician(re.split(r"\.\s+[A-Z]|\n", article.text)[0]))
    ]
    telling = _telling(name, works)
    mentions = sorted(((_mentions(article.text, telling), article) for article in articles), reverse=True)
    if not mentions:
        return None
    most, best = mentions[0]
    if len(mentions) > 1:
        return best if most > 2 * mentions[1][0] else None
    # A name of one word is often another's too, whom Wikipedia may not know.
    is_unlikely = " " not in _plain(name) and len(telling) >= _ENOUGH_WORKS
    return best if most or not is_unlikely else None


def _namesakes(wikipedia: Wikipedia, name: str) -> list[Page]:
    """The pages under this name that may be about a musician."""
    name = name.removesuffix(", The")
    spellings = dict.fromkeys([name, string.capwords(name), re.sub("^[Tt]he ", "", name)])
    titles = [*spellings, f"The {[*spellings][-1]}", *(f"{each} ({kind})" for each in spellings for kind in _KINDS)]
    pages = wikipedia.pages(titles)
    for page in [page for page in pages if page.is_disambiguation][:2]:
        pages += [linked for linked in wikipedia.linked_from(page.title) if _plain(linked.title) == _plain(name)]
    return [
        page
        for page in dict.fromkeys(pages)
        if not page.is_disambiguation and (_is_musician(page.description) or not page.description)
    ]


def _is_musician(description: str) -> bool:
    """As in "English rock band", but not "1970 album by the band"."""
    found = _MUSICIAN.search(description)
    return bool(found and not _THEIR_WORK.search(description[: found.start()]))


def _is_about(name: str, article: Article) -> bool:
    """A redirect may lead from a stage name to its bearer, but also from a member to the band."""
    if _plain(article.title) == _plain(name):
        return bool(article.text)
    subject = re.split(r"\b(?:is|are|was|were) (?:an?|the)\b", article.text[:_OPENING])[0]
    return f" {_plain(name)} " in f" {bare(subject, ' ')} "


def _plain(title: str) -> str:
    return bare(re.sub(r" \(.*\)$|, The$", "", title), " ").removeprefix("the ")


def _telling(name: str, works: Iterable[str]) -> set[str]:
    """Those that an article would hardly hold by chance."""
    plain = {bare(re.split(r" [(\[]", work)[0], " ") for work in works}
    return {
        work
        for work in plain
        if len(work) >= 8 and work.removeprefix("the ") not in _plain(name) and not _USUAL_WORKS.fullmatch(work)
    }


def _mentions(text: str, works: Collection[str]) -> int:
    plain = f" {bare(text, ' ')} "
    return sum(f" {work} " in plain for work in works)
