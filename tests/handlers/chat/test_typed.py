import pytest

from handlers.chat.parse.options import BadOption, Flaw, read_options, sets_an_option
from handlers.chat.parse.typed import read

MEANINGS = {
    ("play", "23"): [
        "23",
        " 23 ",
        "23.",
        "٢٣",
        "۲۳",
        "\u200f23\u200e",
        "\u2068٢٣\u2069 ",
        "２３",
        "/23",
        "23\n",
    ],
    ("rows", ""): ["/ROWS", "/rows.", "v", "V", "ر", "\u200f/rows"],
    ("row", "2"): ["/row2", "/Row@OurBot 2", "/row2@OurBot", "/row ٢", "R2", "r 2", "ق٢", "صف 2"],
    ("take", "2"): ["Take 2", "take2", "take row 2.", "اخذ ٢", "أخذ 2", "أَخْذ الصف ۲", "/take 2"],
    ("take", "3"): ["взять 3 ряд", "ряд 3 взять", "prendre la rangée 3", "ردیف ۳ را بردار"],
    ("ducks", ""): ["c", "ؤ"],
    ("ducks", "55"): ["C 55", "c55", "ؤ ٥٥", "/ducks 55"],
    ("help", ""): ["help", "مساعدة؟"],
    ("who", ""): ["T", "ف"],
    ("scores", ""): ["s", "س"],
    ("hand", ""): ["H", "ا", "أ"],
}


@pytest.mark.parametrize(
    ("text", "meaning"), [(text, meaning) for meaning, texts in MEANINGS.items() for text in texts]
)
def test_what_people_type(text, meaning):
    assert read(text)[:2] == meaning


@pytest.mark.parametrize(
    "text",
    ["23 or 24", "2.3", "-5", "²", "1,000000", "", ".", "stop", "🦆", "2 ducks", "23 please"],
)
def test_what_is_ambiguous_is_not_guessed(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("Limit = 33", {"limit": 33}),
        ("limit:33", {"limit": 33}),
        ("limit 33", {"limit": 33}),
        ("الحد=٣٣، timer=10m", {"limit": 33, "timer": 600}),
        ("limit=33,advanced=OFF.", {"limit": 33, "advanced": False}),
        ("حد النقاط = ٣٣ الوضع المتقدم: معطّل", {"limit": 33, "advanced": False}),
        ("timer=45", {"timer": 45}),
        ("timer = 2 min rounds=3", {"timer": 120, "rounds": 3}),
        ("timer=12h; board=text", {"timer": 43200, "board": "text"}),
        ("timer=7d", {"timer": 604800}),
        ("timer=off rounds=off", {"timer": None, "rounds": None}),
        ("On peut lister les cartes et avoir des conseils", {"helpers": "all"}),
        ("دست چینی=روشن", {"draft": True}),
        ("limit=5 limit=5", {"limit": 5}),
    ],
)
def test_options_as_people_type_them(text, changes):
    assert read_options(text) == changes


@pytest.mark.parametrize(
    "text",
    [
        "limit=0",
        "limit=1000",
        "limit=1,000",
        "limit=3.5",
        "limit=",
        "limit=-3",
        "limit=²",
        "timer=4",
        "timer=8d",
        "timer=2w",
        "rounds=21",
        "ending=never",
        "advanced=maybe",
    ],
)
def test_a_bad_value_names_its_option(text):
    with pytest.raises(BadOption) as bad:
        read_options(text)
    assert (bad.value.flaw, bad.value.name) == (Flaw.BAD_VALUE, text.partition("=")[0])


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        ("limt=3", Flaw.UNKNOWN_NAME),
        ("33", Flaw.UNKNOWN_NAME),
        ("limit=3 limit=4", Flaw.GIVEN_TWICE),
    ],
)
def test_other_mistakes_in_options(text, flaw):
    with pytest.raises(BadOption) as bad:
        read_options(text)
    assert bad.value.flaw is flaw


def test_an_option_needs_no_command_but_chatter_is_not_one():
    assert all(map(sets_an_option, ["Limit = 33", "limit:33", "حد النقاط: ٣٣"]))
    assert not any(map(sets_an_option, ["nice :)", "note: hurry", "limit reached", "/new limit=3"]))
