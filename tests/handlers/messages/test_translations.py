"""Every `.po` file is safe to format, and the Arabic is complete."""

import ast
import gettext
import re
from collections import Counter
from io import BytesIO
from string import Formatter

import polib
import pytest
from babel.messages.pofile import read_po

from engine.table.refusals import Why
from handlers.languages import languages, nearest_language
from handlers.locales import update
from handlers.messages.refusals import refusal_text
from handlers.messages.speech.voice import Voice, shown_length
from infra.telegram import LONGEST_ALERT

ARABIC = Voice("SixTakesBot", "ar")

each_translation = pytest.mark.parametrize("language", languages()[1:])


@pytest.fixture(scope="module")
def texts():
    return update.source_texts()


def entries(language):
    return polib.pofile(str(update.LOCALES / f"{language}.po"))


def forms(entry):
    return list(entry.msgstr_plural.values()) if entry.msgid_plural else [entry.msgstr]


def is_typed(entry):
    files = [file for file, _ in entry.occurrences]
    is_for_an_option = files == ["handlers/messages/options.py"] and "|" in entry.msgid
    return is_for_an_option or files == ["handlers/chat/parse/vocabulary.py"]


def fixed_parts(text):
    """What a translation must carry over as it is: placeholders, markup, commands and settings."""
    fields = [field[1:] for field in Formatter().parse(text) if field[1] is not None]
    typed_parts = re.findall(r"/[a-z]+|[a-z]+=[a-z0-9]+", text)
    return Counter([*set(fields), *re.findall(r"<[^>]*>|[<>&]", text), *typed_parts])


def faults(entry):
    wanted = fixed_parts(entry.msgid)
    for form in forms(entry):
        # "One duck" needs no number.
        if fixed_parts(form) not in (
            wanted,
            wanted - fixed_parts("{n}") if entry.msgid_plural else wanted,
        ):
            yield "mismatch"
        elif "\n" in form:
            yield "line break"
        elif any(char.isdecimal() and not char.isascii() for char in form):
            yield "digits unlike the cards'"
        elif entry.msgid.count("|") > 5 and form.count("|") != entry.msgid.count("|"):
            yield "list of another length"


@each_translation
def test_every_translation_keeps_its_placeholders(language):
    shown = entries(language).translated_entries()
    assert [(fault, e.msgid) for e in shown for fault in faults(e)] == []


def test_arabic_is_complete(texts):
    """Any other language may lag, and shows the English meanwhile."""
    catalogue = read_po(BytesIO((update.LOCALES / "ar.po").read_bytes()))
    assert {m.id for m in catalogue if m.id} == {m.id for m in texts if m.id}, "Run: make texts"
    assert [e.msgid for e in entries("ar") if not e.translated()] == []


@pytest.mark.parametrize(
    ("translation", "fault"),
    [
        ("{nom}: /join", "mismatch"),
        ("{name.upper}: /join", "mismatch"),
        ("<b>{name}: /join", "mismatch"),
        ("{name} & /join", "mismatch"),
        ("{name}: /rejoindre", "mismatch"),
        ("{name}:\n\n/join", "line break"),
        ("{name}: /join ۲", "digits unlike the cards'"),
    ],
)
def test_a_bad_translation_is_noticed(translation, fault):
    entry = polib.POEntry(msgid="{name}, send /join", msgstr=translation)
    assert list(faults(entry)) == [fault]


@each_translation
def test_each_count_gets_the_plural_form_that_unicode_gives_it(language):
    """Zero aside: CLDR makes it singular in Portuguese, and Brazilians do not."""
    catalogue = read_po(BytesIO((update.LOCALES / f"{language}.po").read_bytes()))
    form_of, category_of = gettext.c2py(catalogue.plural_expr), catalogue.locale.plural_form
    pairs = {(category_of(count), form_of(count)) for count in range(1, 1200)}
    assert len(pairs) == len(dict(pairs)) == len({form for _, form in pairs})
    assert all(len(m.string) == catalogue.num_plurals for m in catalogue if m.pluralizable)


def test_no_text_escapes_extraction(texts):
    """Babel sees neither a text that is computed nor, on Python 3.11, one inside an f-string."""
    calls = [
        (path.name, node.lineno, getattr(node.args[0], "value", None))
        for path in update.LOCALES.parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and getattr(node.func, "attr", getattr(node.func, "id", "")) in ("t", "n")
    ]
    assert len(calls) >= len(texts)
    assert [call for call in calls if not isinstance(call[2], str) or call[2] not in texts] == []


@pytest.mark.parametrize(
    ("count", "english", "ducks", "cards"),
    [
        (0, "0 ducks", "0 بطة", "0 كرت"),
        (1, "1 duck", "بطة واحدة", "كرت واحد"),
        (2, "2 ducks", "بطتان", "كرتان"),
        (3, "3 ducks", "3 بطات", "3 كروت"),
        (10, "10 ducks", "10 بطات", "10 كروت"),
        (11, "11 ducks", "11 بطة", "11 كرتًا"),
        (100, "100 ducks", "100 بطة", "100 كرت"),
        (103, "103 ducks", "103 بطات", "103 كروت"),
        (111, "111 ducks", "111 بطة", "111 كرتًا"),
    ],
)
def test_plurals(count, english, ducks, cards):
    assert Voice("").ducks(count) == english
    assert (ARABIC.ducks(count), ARABIC.cards(count)) == (ducks, cards)
    sentence = ARABIC.n("You have {n} duck.", "You have {n} ducks.", count)
    assert sentence == (f"لديك {ducks}." if count else "لا بط لديك.")


def test_arabic_gives_no_orders():
    """An imperative has a gender."""
    orders = {"اختر", "اضغط", "اكتب", "أرسل", "انضم", "العب", "خذ", "افتح", "أضف", "حاول", "جرب"}
    for entry in entries("ar"):
        for form in () if is_typed(entry) else forms(entry):
            assert not orders & set(re.findall(r"\w+", re.sub("[\u064b-\u0652]", "", form))), form


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("in_group", [False, True])
def test_every_refusal_fits_an_alert(language, in_group):
    voice = Voice("b" * 32, language, in_group=in_group)
    assert max(shown_length(voice.finish(refusal_text(voice, why))) for why in Why) <= LONGEST_ALERT


@pytest.mark.parametrize(
    ("code", "language"),
    [
        *[("ar", "ar"), ("AR-eg", "ar"), ("en-GB", "en"), ("es-419", "es"), ("fa-IR", "fa")],
        *[("pt-br", "pt-br"), ("pt-BR", "pt-br"), ("pt", "pt-br"), ("pt-pt", "pt-br")],
        *[("qq", None), ("fat", None), ("", None)],
    ],
)
def test_telegrams_codes_find_their_language(code, language):
    assert nearest_language(code) == language


def test_a_new_language_gets_every_text_and_its_own_plurals(texts):
    po = update.updated(update.blank("ru"), texts)
    catalogue = read_po(BytesIO(po))
    assert len(catalogue) == len(texts)
    assert catalogue["{n} duck"].string == ("", "", "")
    assert update.updated(po, texts) == po


@pytest.mark.parametrize("code", ["", "en", "qq", "French", "../fr", "pt_BR"])
def test_only_a_languages_code_starts_a_language(code):
    with pytest.raises(ValueError, match="not the code of a new language"):
        update.blank(code)


@each_translation
def test_no_typed_words_are_lost_when_their_english_changes(language):
    lost = [entry.msgid for entry in entries(language) if is_typed(entry) and entry.fuzzy]
    assert not lost, "Players type these. Remove each one's fuzzy mark."
