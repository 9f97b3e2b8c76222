"""A length of time is read as people write it, and one that can be read in two ways is refused."""

import re

import pytest

from engine.options import RULES_IN_THE_BOX
from handlers.chat.parse.options import BadOption, Flaw, read_options
from handlers.chat.parse.vocabulary import voices
from handlers.languages import languages
from handlers.messages.options import option_help

MINUTE, HOUR, DAY = 60, 60 * 60, 24 * 60 * 60

WRITTEN = {
    HOUR + 30 * MINUTE: [
        *("1h30m", "1h 30m", "1H30M", "1h30", "1 h 30", "1h30min", "90 min", "90m", "5400"),
        *("1.5h", "1,5h", "1.5 hours", "1 hour 30 minutes", "1 hour, 30 minutes", "1h,30m"),
        *("1 hour and 30 minutes", "an hour and a half", "one and a half hours"),
        *("1 heure 30", "1\u202fh\u202f30", "1 heure et 30 minutes", "une heure et demie"),
        *("1 hora y 30 minutos", "una hora y media", "1,5 horas", "1h e 30min", "uma hora e meia"),
        *("1ч30м", "1 ч. 30 мин.", "1,5 часа", "1 час и 30 минут", "час 30", "полтора часа"),
        *("١س٣٠د", "١٫٥ ساعة", "١،٥ ساعة", "٩٠ دقيقة", "ساعة و٣٠ دقيقة", "ساعة ونصف"),
        *("۱ ساعت و ۳۰ دقیقه", "۱٫۵ ساعت", "یک ساعت و نیم", "یک و نیم ساعت"),
    ],
    30 * MINUTE: [
        *("0.5h", ".5h", "0h30", "half an hour", "a half hour", "une demi-heure", "media hora"),
        *("meia hora", "полчаса", "نصف ساعة", "نیم ساعت"),
    ],
    2 * MINUTE + 30: ["2m30", "2m30s", "2 min 30", "2.5m", "2 minutes et demie", "دقيقتان ونصف"],
    2 * HOUR: ["two hours", "deux heures", "duas horas", "два часа", "ساعتين", "دو ساعت", "2.0h"],
    HOUR: ["an hour", "ساعة", "ساعة واحدة", "час", "1h00"],
    HOUR + 5 * MINUTE: ["1h05", "1h5m"],
    HOUR + 15 * MINUTE: ["1.25h"],
    DAY + 12 * HOUR: ["1d12h", "1.5d", "1 jour et demi", "36h"],
    DAY + 2 * HOUR + 3 * MINUTE + 4: ["1d2h3m4s", "1d 2h 3m 04"],
    7 * DAY: ["6d24h", "1 week", "a week", "une semaine", "1 неделя", "أسبوع واحد"],
}


@pytest.mark.parametrize(
    ("text", "seconds"), [(text, seconds) for seconds, texts in WRITTEN.items() for text in texts]
)
def test_a_length_is_read_alone_and_among_other_options(text, seconds):
    assert read_options(f"start={text}") == {"start": seconds}
    for gap in (" ", ", ", "; "):
        line = gap.join(("rounds=2", f"timer={text}", f"start {text}", "sides=both", "limit=33"))
        others = {"rounds": 2, "sides": "both", "limit": 33}
        assert read_options(line) == {"timer": seconds, "start": seconds, **others}


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("timer=90 rounds=2", {"timer": 90, "rounds": 2}),
        ("timer=90 start=1h", {"timer": 90, "start": HOUR}),
        ("timer=90 draft=on", {"timer": 90, "draft": True}),
        ("timer=90 helpers=all", {"timer": 90, "helpers": "all"}),
        ("timer=1h advanced=off", {"timer": HOUR, "advanced": False}),
        ("timer=1h ending=classic", {"timer": HOUR, "ending": "classic"}),
        ("timer=1h30,limit=33", {"timer": 90 * MINUTE, "limit": 33}),
        ("timer=1h 30m classic", {**RULES_IN_THE_BOX, "timer": 90 * MINUTE}),
        ("المهلة=ساعة وقت=٦٠د", {"timer": HOUR}),
    ],
)
def test_the_next_word_is_not_taken_for_a_unit_or_for_and(text, changes):
    assert read_options(text) == changes


@pytest.mark.parametrize(
    "text",
    [
        *("1:30", "1:30h", "1:30:00", "1h 1:30", "1/5h", "1 1/2 h", "8am", "500ms"),
        *("1,000", "1.000", "1 000", "1٬000", "1.500h", "1,500s", "1.30h", "1,50h", "1, 5h"),
        *("1.5", "7.5s", "1h5", "1h60", "1h300", "1d12", "30s15", "90 30", "1h.5m", ",5h"),
        *("1h 1h", "30m 1h", "1.5h30m", "1.5h30", "1h30 15s", "1.5h and a half", "half", "h"),
        *("0h", "0m04", "7d1s", "7.5d", "-1h", "1e3s", "9" * 250 + "h", ""),
    ],
)
def test_what_is_unclear_or_out_of_range_is_refused(text):
    with pytest.raises(BadOption) as bad:
        read_options(f"limit=33 timer={text}")
    assert (bad.value.flaw, bad.value.name) == (Flaw.BAD_VALUE, "timer")


@pytest.mark.parametrize("voice", voices(), ids=languages())
def test_the_refusal_shows_how_to_write_either_reading_of_1_30(voice):
    def examples(name):
        written = re.findall(r"[0-9]+[^\W\d]\w*", option_help(voice)[name])
        return {read_options(f"{name}={example}")[name] for example in written}

    assert examples("timer") >= {MINUTE + 30, HOUR + 30 * MINUTE}
    assert HOUR + 30 * MINUTE in examples("start")
