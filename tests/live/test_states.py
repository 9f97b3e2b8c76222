"""Every state of the page fits its screen, and axe-core finds nothing in it."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.live.stage import PHONE, Stage
from tests.live.states import states

SIZES = PHONE, {"width": 1200, "height": 800}
OVERFLOW = """() => {
  const { scrollWidth, scrollHeight } = document.documentElement;
  return [scrollWidth - innerWidth, scrollHeight - innerHeight];
}"""


def shown(page, language, theme):
    """One after another in the same page, since loading axe-core takes longer than running it."""
    page.emulate_media(reduced_motion="reduce")
    stage = Stage(page, states(language)["lobby-four"].frame, language=language, theme=theme)
    # A page that has been turned away takes no more frames.
    in_order = sorted(states(language).items(), key=lambda it: it[0] == "turned-away")
    for number, (name, state) in enumerate(in_order, 1):
        frame = json.loads(state.frame) | {"version": 1000 * number, "title": name, "confirm": 0}
        for news in frame.get("news", ()):
            news["number"] += 1000 * number
        page.evaluate("document.querySelector('#close').click()")
        stage.sends(frame)
        page.locator("#retry" if name == "turned-away" else f"#title:text-is('{name}')").wait_for()
        for selector in state.taps:
            page.locator(selector).dispatch_event("click")
        yield name


def violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((all) => all.violations)")
    return [(each["id"], [node["html"] for node in each["nodes"]]) for each in found]


@pytest.mark.parametrize(("language", "theme"), [("en", "light"), ("ar", "dark")])
def test_each_state_fits_without_scrolling_and_passes_axe(page, language, theme):
    for size in SIZES:
        page.set_viewport_size(size)
        for name in shown(page, language, theme):
            assert page.evaluate(OVERFLOW) == [0, 0], (name, size)
            assert size != PHONE or violations(page) == [], name
    assert page.evaluate("document.dir") == ("rtl" if language == "ar" else "ltr")


def test_with_double_text_and_forced_colours_nothing_is_off_to_the_side(page):
    sizes = {"fontSizes": {"standard": 32}}
    page.context.new_cdp_session(page).send("Page.setFontSizes", sizes)
    page.set_viewport_size(PHONE)
    page.emulate_media(forced_colors="active")
    for name in shown(page, "en", "light"):
        assert page.evaluate(OVERFLOW)[0] == 0, name
    assert page.evaluate("getComputedStyle(document.body).fontSize") == "32px"


def test_a_name_is_text(page):
    Stage(page, states("en")["deal-ten"].frame)
    expect(page.locator("#seats .name").last).to_have_text("<b>Siobhán</b> & Co")


def test_a_swipe_meets_headings_and_labels_that_stand_alone(page):
    Stage(page, states("en")["picked-ten"].frame)
    outline = page.locator("#table").aria_snapshot()
    for heading in ("Friday Games", "Players", "Rows", "Your hand"):
        assert f'heading "{heading}"' in outline
    assert "Row 2: 69, 71, 72, 73, 74 (5 cards, 5 ducks)" in outline
    assert "You, 13 ducks, picked" in outline and 'button "84, 1 duck, picked"' in outline
    # One stop for each player, row, card and tool, and the few lines between them.
    assert (
        len([line for line in outline.splitlines() if not line.endswith(":")]) < 10 + 4 + 2 + 6 + 10
    )
