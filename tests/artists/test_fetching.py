from contextlib import closing

import pytest

from skipplay.artists import subjects
from skipplay.artists.articles import article_for, can_be_asked
from skipplay.artists.wikipedia import Wikipedia
from skipplay.errors import SkipplayError
from tests.signals import song
from tests.wikipedia_server import Page, WikipediaServer

PAGES = {
    "Tin Herons": Page("Welsh folk band", "Tin Herons are a Welsh folk band with banjo and fiddle, from Bangor."),
    "The Ferrymen": Page("Irish folk group", "The Ferrymen are an Irish folk group. They play banjo and fiddle."),
    "Ferrymen": Page(redirect="The Ferrymen"),
    "Basalt": Page("Volcanic rock", "Basalt is a fine-grained rock."),
    "Basalt (band)": Page("Finnish metal band", "Basalt is a Finnish metal band. Molten Core was their debut."),
    "Meridian": Page(
        links=(
            "Meridian (geography)",
            "Meridian (1998 album)",
            "Meridian (Danish band)",
            "Meridian (Chilean duo)",
            "Tin Herons",
        )
    ),
    "Meridian (geography)": Page("Line between the poles", "A meridian is a line."),
    "Meridian (1998 album)": Page("1998 album by the band Basalt", "Meridian is an album with Northern Lights."),
    "Meridian (Danish band)": Page("Danish rock band", "Meridian is a Danish band, known for Northern Lights."),
    "Meridian (Chilean duo)": Page("Chilean techno duo", "Meridian are a Chilean duo, known for Southern Cross."),
    "MC Quill": Page(redirect="Ada Quillon"),
    "Ada Quillon": Page("French rapper (born 1990)", "Ada Quillon, known as MC Quill, is a French rapper."),
    "Owen Pryce": Page(redirect="Tin Herons"),
    "Side Heron": Page(redirect="Tin Herons#Side projects"),
    "Ivo Marsh": Page("English footballer", "Ivo Marsh is an English footballer and a keen singer."),
    "Lena Voss": Page(None, "Lena Voss is a German pianist. She studied in Bonn."),
}
OTHER_WORKS = [f"Unheard Song {letter}" for letter in "ABCDE"]


@pytest.fixture
def server():
    with closing(WikipediaServer(PAGES)) as started:
        yield started


@pytest.fixture
def waits():
    return []


@pytest.fixture
def wikipedia(server, waits):
    with closing(Wikipedia(server.api, "me@example.org", waits.append)) as client:
        yield client


@pytest.mark.parametrize(
    ("name", "works", "title"),
    [
        ("Tin Herons", OTHER_WORKS, "Tin Herons"),
        ("tin herons", [], "Tin Herons"),
        ("Ferrymen, The", [], "The Ferrymen"),
        ("Basalt", [], "Basalt (band)"),
        ("Basalt", [*OTHER_WORKS, "Molten Core (Remastered)"], "Basalt (band)"),
        ("Basalt", OTHER_WORKS, None),
        ("Meridian", ["Northern Lights"], "Meridian (Danish band)"),
        ("Meridian", ["Southern Cross"], "Meridian (Chilean duo)"),
        ("Meridian", ["Southern Cross", "Northern Lights"], None),
        ("Meridian", ["Meridian"], None),
        ("MC Quill", [], "Ada Quillon"),
        ("Owen Pryce", [], None),
        ("Side Heron", [], None),
        ("Ivo Marsh", [], None),
        ("Lena Voss", [], "Lena Voss"),
        ("Nobody At All", [], None),
    ],
)
def test_an_artist_gets_their_own_article_or_none(wikipedia, server, name, works, title):
    assert article_for(wikipedia, name, works) == (title and (title, PAGES[title].text))
    assert not any(work in str(server.requests) for work in set(works) - {name})


@pytest.mark.parametrize(
    ("description", "is_one"),
    [
        *((each, True) for each in ("American film composer", "French electronic group", "Lead singer of a band")),
        *((each, True) for each in ("Jamaican reggae producer", "Film actress and singer", "Banjo player (born 1924)")),
        *((each, False) for each in ("Orchestral suite by an English composer", "Fictional singer", "1990 duo album")),
        *((each, False) for each in ("Band of the spectrum", "Group of three musicians", "Film producer", "Rock type")),
    ],
)
def test_a_description_tells_a_musician(description, is_one):
    assert subjects.is_a_musician(description) == is_one


@pytest.mark.parametrize(
    ("name", "title", "opening", "goes_by"),
    [
        ("ACDC", "AC/DC", "AC/DC are a band.", True),
        ("J.S. Bach", "Johann Sebastian Bach", "Johann Sebastian Bach was a composer.", True),
        ("Bach, Johann Sebastian", "Johann Sebastian Bach", "Johann Sebastian Bach was a composer.", True),
        ("Owen Pryce", "Tin Herons", "Tin Herons, founded by Owen Pryce, are a band.", False),
    ],
)
def test_a_redirect_counts_only_for_another_form_of_the_name(name, title, opening, goes_by):
    assert subjects.goes_by(name, title, opening) == goes_by


def test_what_is_no_name_or_no_title_is_not_sent():
    assert [can_be_asked(name) for name in ("Various Artists", "[unknown]", "A|B", "AC/DC")] == [
        False,
        False,
        False,
        True,
    ]


def test_requests_are_named_paced_and_wait_as_they_are_told(wikipedia, server, waits):
    server.troubles = [
        (429, {"Retry-After": "37"}, "Too many requests"),
        (200, {"Retry-After": "5"}, {"error": {"code": "maxlag", "info": "Waiting for a database server"}}),
        (503, {}, ""),
    ]
    assert article_for(wikipedia, "Tin Herons", []).title == "Tin Herons"
    assert waits[:4] == [0, 37, 10, 20]
    assert all(request["maxlag"] == "5" for request in server.requests)
    assert all(
        request["agent"].startswith("skipplay/") and "(me@example.org)" in request["agent"]
        for request in server.requests
    )
    paces = [Wikipedia("https://en.wikipedia.org/w/api.php", contact).pace_s for contact in ("me@example.org", None)]
    assert 60 / paces[0] <= 200
    assert 60 / paces[1] <= 10


@pytest.mark.parametrize(
    ("troubles", "says"),
    [
        ([(503, {}, "")] * 5, "too busy"),
        ([(429, {"Retry-After": "86400"}, "")], "too busy"),
        ([(403, {}, "")], "403"),
        ([(200, {}, "<html>Sign in to this network</html>")], "does not answer as MediaWiki"),
        *(([(200, {}, body)], "does not answer as MediaWiki") for body in ("[]", {"ok": 1}, {"error": "no"})),
    ],
)
def test_it_gives_up_with_the_reason(wikipedia, server, troubles, says):
    server.troubles = list(troubles)
    with pytest.raises(SkipplayError, match=says):
        wikipedia.pages(["Basalt"])
    assert len(server.requests) == len(troubles)


def test_fetch_says_what_it_sends_resumes_and_feeds_similar(home, server):
    for number, artist in enumerate(["Tin Herons"] * 3 + ["Basalt"] * 2 + ["The Ferrymen", "Ivo Marsh"]):
        song(home.music / f"{number}.flac", number, artist=artist, title=f"Private Title {number}", seconds=3)
    home.index(home.music)
    assert "artists fetch" in home.error("artists", "similar", "Basalt", "--by", "text")
    server.troubles = [None, None, (403, {}, "")]
    stopped = home.run("artists", "fetch", "--api", server.api)
    assert stopped.returncode == 1
    assert "The names of 4 artists will be sent to 127.0.0.1" in stopped.stderr
    assert stopped.stdout == "1/4  Tin Herons: Tin Herons\n"

    server.requests.clear()
    assert home.out("artists", "fetch", "--api", server.api).endswith("3 of 4 artists have an article\n")
    assert "Tin Herons" not in str(server.requests)
    assert "Private" not in str(server.requests)
    server.requests.clear()
    home.out("artists", "fetch", "--api", server.api)
    assert not server.requests

    nearest = home.json("artists", "similar", "tin herons", "--by", "text")
    assert [each["artist"] for each in nearest] == ["The Ferrymen", "Basalt"]
    assert set(nearest[0]["words"]) == {"folk", "banjo", "fiddle"}
