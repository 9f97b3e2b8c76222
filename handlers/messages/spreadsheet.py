"""A season's games as a CSV file, with a row for each person in each game."""

import csv
import io
import unicodedata
from datetime import UTC, datetime
from fractions import Fraction

from handlers.languages import ENGLISH
from handlers.messages.season import entrant_names
from handlers.messages.speech.voice import Voice
from handlers.stored.season import Season


def results_file(voice: Voice, season: Season) -> bytes:
    t, file = voice.t, io.StringIO()
    names = {number: as_text(name) for number, name in entrant_names(voice, season).items()}
    if voice.language == ENGLISH:
        # Plain CSV, which programs read. Without the mark, Excel misreads Arabic names.
        sheet, encoding = csv.writer(file), "utf-8-sig"
    else:
        # Excel splits UTF-8 at its region's list separator, and a language does not tell the
        # region: Spain has a semicolon, Mexico a comma. It splits UTF-16 at tabs everywhere.
        sheet, encoding = csv.writer(file, csv.excel_tab, quoting=csv.QUOTE_NONNUMERIC), "utf-16"
        # A program that splits it at commas would not see that a name is in quotes.
        names = {number: name.replace(",", "\N{FULLWIDTH COMMA}") for number, name in names.items()}
    # Translators: the headings of a spreadsheet's columns, with | between.
    sheet.writerow(t("Game|Ended (UTC)|Table|Place|Player|Ducks|Points|Stopped by").split("|"))
    for number, game in enumerate(season.games, 1):
        ended = datetime.fromtimestamp(game.at, UTC).strftime("%Y-%m-%d %H:%M")
        by = t("An admin") if game.stopped_by is None else names[game.stopped_by]
        for line in game.lines:
            result = line.place, names[line.entrant], line.ducks, _figure(voice, line.worth)
            sheet.writerow((number, ended, game.table, *result, by if game.stopped else ""))
    return file.getvalue().encode(encoding)


def _figure(voice: Voice, points: Fraction | None) -> int | str | None:
    """With enough decimals that a column's sum ranks people as the season does."""
    if points is None or points.denominator == 1:
        return None if points is None else points.numerator
    whole, decimals = f"{float(points):.6f}".rstrip("0").split(".")
    return voice.t("{whole}.{tenth}", whole=whole, tenth=decimals)


def as_text(name: str) -> str:
    """What a spreadsheet would take for a formula, a number or a date gets an apostrophe."""
    # Where cells are split at semicolons, one would start a cell of the name's choosing.
    name = name.replace(";", "\N{FULLWIDTH SEMICOLON}")
    plain = unicodedata.normalize("NFKC", name)
    is_value = plain[0].isdecimal() or (plain[0].isascii() and not plain[0].isalpha())
    return f"'{name}" if is_value or plain.lower() in ("true", "false") else name
