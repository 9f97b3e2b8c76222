"""The file of a season's results, as a program and as Excel read it."""

import codecs
import csv
import re

import pytest

from handlers.languages import ENGLISH, languages
from tests.games.test_seasons import in_season, quick_game

NAMES = ("=1+1", "ليلى", "a;@SUM(1)", "b,=1+1", 'c"\t=1+1', "007")


def results_in(language, world):
    people = world.people(*NAMES)
    group = in_season(world, *people)
    quick_game(world, group, *people)
    people[0].says(f"/language {language}", group)
    people[0].says("/results", group)
    return group.last_message.document.content


def test_the_english_file_is_utf_8_with_commas_and_quotes_only_where_needed(world):
    content = results_in(ENGLISH, world)
    heading = b"Game,Ended (UTC),Table,Place,Player,Ducks,Points,Stopped by\r\n1,2"
    assert content.startswith(codecs.BOM_UTF8 + heading)
    assert b',"b,=1+1",' in content


@pytest.mark.parametrize("language", [code for code in languages() if code != ENGLISH])
def test_any_other_is_utf_16_with_tabs_and_no_separator_makes_a_name_a_formula(world, language):
    content = results_in(language, world)
    assert content.startswith(codecs.BOM_UTF16_LE)
    text = content.decode("utf-16")
    heading, *rows = csv.reader(text.splitlines(), csv.excel_tab)
    assert [len(row) for row in (heading, *rows)] == [8] * (1 + len(NAMES))
    as_text = {"'=1+1", "ليلى", "a\uff1b@SUM(1)", "b\uff0c=1+1", 'c" =1+1', "'007"}
    assert {row[4] for row in rows} == as_text
    assert not re.search(r'[\t,;\n]"?[=@+-]', text)
