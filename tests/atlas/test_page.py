"""The map page in a real Chromium, on a phone's screen and a laptop's."""

import shlex
import shutil
from itertools import combinations

import pytest
from playwright.sync_api import expect, sync_playwright

from skipplay.demo.styles import STYLES
from tests.conftest import needs, new_home
from tests.home import TIMEOUT_S
from tests.signals import song

pytestmark = needs("chromium")

TITLE = "</script><b>"
TRACKS = 112
expect.set_options(timeout=1000 * TIMEOUT_S)
PHONE = {"viewport": {"width": 390, "height": 720}, "device_scale_factor": 3, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PINK = """() => {
  const {width, height} = marks, pixels = marks.getContext("2d").getImageData(0, 0, width, height).data;
  return pixels.findIndex((red, at) => at % 4 == 0 && red == 255 && pixels[at + 1] == 46 && pixels[at + 2] == 136) / 4;
}"""


@pytest.fixture(scope="module")
def mapped():
    home = new_home()
    for number in range(TRACKS):
        style = list(STYLES)[number % 4]
        tags = {"artist": f"Band {number // 8} {style}", "title": f"Song {number}", "genre": style}
        tags |= {0: {"artist": "AC/DC", "title": TITLE}, 1: {"artist": "Björk", "genre": "Reggae"}}.get(number, {})
        song(home.music / f"{number}.flac", number, style=style, seconds=3, **tags)
    home.index(home.music)
    home.out("map", "-o", home.path / "map.html")
    yield home
    home.close()


@pytest.fixture(params=[PHONE, LAPTOP], ids=["390x720", "1280x800"])
def page(request, mapped):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(
            **request.param, has_touch=True, permissions=["clipboard-read", "clipboard-write"]
        )
        opened, errors, requests = context.new_page(), [], []
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on("request", lambda request: requests.append(request.url))
        opened.goto(address := (mapped.path / "map.html").as_uri())
        yield opened
        assert (errors, set(requests)) == ([], {address})


def copied(page):
    expect(page.locator("#copy")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def seeds_of(home, command):
    """What a real start makes of it."""
    program, start, *words = shlex.split(command)
    assert (program, start) == ("skipplay", "start")
    home.start(*words)
    seeds = {play["id"]: play for play in home.ask("recent")["plays"] if play["seed"]}
    home.out("quit")
    return list(seeds.values())


def settled(page):
    expect(page.locator("#map")).to_have_attribute("aria-busy", "false")


def label_boxes(page):
    settled(page)
    return [label.bounding_box() for label in page.locator(".label:visible").all()]


def touch(page, *steps):
    """Each step is where the fingers are."""
    session = page.context.new_cdp_session(page)
    for kind, fingers in (("touchStart", steps[0]), *(("touchMove", step) for step in steps[1:]), ("touchEnd", [])):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_the_map_is_large_sharp_and_explained_and_its_labels_keep_apart(page):
    frame, screen = page.locator("#map").bounding_box(), page.viewport_size
    assert frame["width"] * frame["height"] > 0.4 * screen["width"] * screen["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]
    boxes = label_boxes(page)
    assert page.evaluate("marks.width / devicePixelRatio") == pytest.approx(frame["width"], abs=1)
    assert len(boxes) >= 3
    for one, other in combinations(boxes, 2):
        assert any(
            one[at] + one[extent] <= other[at] or other[at] + other[extent] <= one[at]
            for at, extent in (("x", "width"), ("y", "height"))
        )
    for words in ("sea: few tracks", "a track", "by the whole sound"):
        expect(page.locator("#legend").get_by_text(words)).to_be_in_viewport()
    page.select_option("#chart", "pace")
    page.locator("#blend").fill("4")
    expect(page.locator("#legend")).to_contain_text("slowfast")
    expect(page.locator("#legend")).to_contain_text("by rhythm alone")


@pytest.mark.parametrize("press", ["click", "tap"])
def test_an_island_is_pinned_and_its_command_and_a_tracks_start_stations(page, mapped, press):
    label = page.locator(".label:visible", has_text="metal").first
    getattr(label, press)()
    expect(page.locator("#subject")).to_contain_text("island")
    listed = page.locator("#list").inner_text()
    frame = page.locator("#map").bounding_box()
    page.mouse.move(frame["x"] + 2, frame["y"] + 2, steps=5)
    assert page.locator("#list").inner_text() == listed
    getattr(page.locator("#copy"), press)()
    seeds = seeds_of(mapped, copied(page))
    assert len(seeds) == 5
    assert all("metal" in seed["artists"][0] or seed["title"] == TITLE for seed in seeds)

    getattr(row := page.locator("li").last, press)()
    title = row.inner_text().splitlines()[0]
    expect(page.locator("#subject")).to_contain_text(title)
    expect(page.locator("#command")).to_be_in_viewport()
    getattr(page.locator("#copy"), press)()
    assert [seed["title"] for seed in seeds_of(mapped, copied(page))] == [title]


def test_the_slider_leaves_no_command_of_an_island_that_is_gone(page):
    page.locator("li").first.click()
    page.locator("li").first.click()
    expect(page.locator("#subject")).to_contain_text("Song")
    page.locator("#blend").fill("4")
    expect(page.locator("#command")).to_be_empty()


def test_a_double_click_moves_nothing(page):
    page.locator("li").first.dblclick()
    expect(page.locator("#subject")).to_contain_text("island")
    row = page.locator("li").nth(1)
    before = row.bounding_box()
    row.dblclick()
    assert row.bounding_box() == before
    expect(row).to_have_attribute("aria-selected", "true")


def test_the_keyboard_alone_chooses_a_place_and_a_track(page, mapped):
    for key in ["Tab"] * 4 + ["Shift+ArrowLeft", "ArrowUp", "+", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#about")).to_have_text("Nearest to this place")
    expect(page.locator("#zoom-out")).to_be_enabled()
    while not page.evaluate("document.activeElement === list"):
        page.keyboard.press("Tab")
    for key in ("Home", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    title = page.locator("li").nth(1).inner_text().splitlines()[0]
    assert [seed["title"] for seed in seeds_of(mapped, copied(page))] == [title]
    for key in ("Escape", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#subject")).to_contain_text("island")


def test_the_search_finds_names_and_genres_and_drops_a_stale_command(page):
    page.locator("li").first.click()
    for words, first in (("acdc", TITLE), ("reggae", "Song 1"), ("regg", "Song 1"), ("BJORK song", "Song 1")):
        page.fill("#search", words)
        expect(page.locator("li")).to_have_count(1)
        expect(page.locator("li")).to_contain_text(first)
        expect(page.locator("#command")).to_be_empty()
    assert page.locator("b").count() == 0

    settled(page)
    at, width, frame = page.evaluate(PINK), page.evaluate("marks.width"), page.locator("#map").bounding_box()
    scale = frame["width"] / width
    page.mouse.click(frame["x"] + at % width * scale, frame["y"] + at // width * scale + 2)
    expect(page.locator("#subject")).to_have_text("Station from Björk - Song 1")

    page.fill("#search", "song")
    expect(page.locator("#about")).to_have_text(f"{TRACKS - 1} tracks found")
    page.get_by_text(f"100 of {TRACKS - 1}: show more").click()
    expect(page.locator("li")).to_have_count(TRACKS - 1)


def test_the_wheel_a_drag_and_a_pinch_move_the_map_and_choose_nothing(page):
    whole, heading, frame = label_boxes(page), page.locator("#about").inner_text(), page.locator("#map").bounding_box()
    x, y = frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2

    def drag():
        page.mouse.down()
        page.mouse.move(x + 60, y + 40, steps=3)
        page.mouse.up()

    page.mouse.move(x, y)
    for gesture in (
        lambda: page.mouse.wheel(0, -100),
        drag,
        lambda: touch(page, [(x, y)], [(x - 30, y)], [(x - 60, y - 30)]),
        lambda: touch(page, [(x - 40, y), (x + 40, y)], [(x - 50, y), (x + 50, y)]),
    ):
        before = label_boxes(page)
        gesture()
        page.evaluate("new Promise(requestAnimationFrame)")
        assert label_boxes(page) != before
    expect(page.locator("#about")).to_have_text(heading)
    page.tap("#zoom-all")
    expect(page.locator("#zoom-all")).to_be_disabled()
    assert label_boxes(page) == whole


def test_after_back_the_controls_agree_with_the_picture(page):
    def looks():
        settled(page)
        controls = [page.input_value(name) for name in ("#search", "#chart", "#blend")]
        return controls, page.locator("aside").inner_text(), page.evaluate("ground.toDataURL() + marks.toDataURL()")

    page.select_option("#chart", "bass")
    page.locator("#blend").fill("0.5")
    page.fill("#search", "acdc")
    before = looks()
    page.goto("about:blank")
    page.go_back()
    assert looks() == before
    page.click("#back")
    page.go_back()
    expect(page.locator("#search")).to_have_value("acdc")
    assert looks() == before
