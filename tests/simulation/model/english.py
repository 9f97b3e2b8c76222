"""Reading the bot's English. No other part of the simulation knows its wording."""

import re
from typing import NamedTuple

_PLAY = re.compile(r"(\d+), ([^:]+): .*?\brow (\d)(?:, on the \w+| \((\d+) ducks?\))?")
_REVEALED = re.compile(r"(\d+), ([^:\d]+)")
_ROW = re.compile(r"Row \d: ([\d, ]+) \((?:\d+ cards?, )?\d+ ducks?\)")
_ROUND_OVER = re.compile(r"Ducks after round (\d+)")
_SCORE = re.compile(r"([^:]+): (\d+) this round, (\d+) in all.*")
_STANDING = re.compile(r"(\d+)\. ([^:]+): (\d+) ducks?.*")
_PICKED = re.compile(r"You picked (\d+)")
_TOOK = re.compile(r"You chose row (\d)\.")
_OWN_PLAY = re.compile(r"Your (\d+) (?:went \w+(?: of)?|took) row (\d)(?:: (\d+) ducks?)?\.")
_TOOK_DUCKS = re.compile(r" took (\d+) ducks?\.")
_HEADING = re.compile(r"round (\d+), turn (\d+)")
_WHICH_TABLE = re.compile(r"^At which table\?", re.MULTILINE)
_GAP = re.compile(r"could not be reported")
# Numbers that are no cards, or no secret: the unseen cards are simply all that are not public.
_HARMLESS = re.compile(
    r"^(Not seen|Ducks:|Which card).*|https://\S+|\w+=\d+"
    r"|(\d{4}-\d\d-\d\d, )?\d\d:\d\d UTC|^Cards 1 to \d+|^Players: .*"
    r"|[\d.]+(%| (ducks?|seconds?|minutes?|hours?|days?)\b)"
    r"|\b(at|limit(?: of)?|rating|round):? [\d.]+",
    re.IGNORECASE,
)
MARKS = re.compile("[\u200e\u200f\u2060\u2068\u2069]")

GAP = ("gap",)


class Reading(NamedTuple):
    outcomes: list
    """In the form that `Replay` gives them, or GAP."""
    rows: list
    revealed: list
    """(card, name) for the cards that lie open while a row is chosen."""
    other_cards: list
    """Every other number that could be a card."""


def read(text, name_of):
    """`name_of` turns a name as it is printed into the one that the model uses."""
    reading = Reading([], [], [], [])
    for paragraph in MARKS.sub("", text).split("\n\n"):
        plays, scores, standings = [], [], []
        for line in paragraph.split("\n"):
            if found := _PLAY.fullmatch(line):
                plays.append((int(found[1]), name_of(found[2]), int(found[3]), int(found[4] or 0)))
            elif found := _ROW.fullmatch(line):
                reading.rows.append(tuple(map(int, found[1].split(","))))
            elif found := _REVEALED.fullmatch(line):
                reading.revealed.append((int(found[1]), name_of(found[2])))
            elif found := _SCORE.fullmatch(line):
                scores.append((name_of(found[1]), int(found[2]), int(found[3])))
            elif found := _STANDING.fullmatch(line):
                standings.append((int(found[1]), name_of(found[2]), int(found[3])))
            else:
                reading.other_cards.extend(map(int, re.findall(r"\d+", _HARMLESS.sub("", line))))
        if _GAP.search(paragraph):
            reading.outcomes.append(GAP)
        elif plays:
            reading.outcomes.append(("turn", *sorted(plays)))
        elif found := _ROUND_OVER.search(paragraph):
            reading.outcomes.append(("round", int(found[1]), *sorted(scores)))
        elif standings and "Game over" in paragraph:
            reading.outcomes.append(("game", *sorted(standings)))
    return reading


def own_play(text):
    """The card, row and ducks of the reader's play as a page tells it, and the text without it."""
    found = _OWN_PLAY.search(text := MARKS.sub("", text))
    return found and (int(found[1]), int(found[2]) - 1, int(found[3] or 0)), _OWN_PLAY.sub("", text)


def with_turns_apart(text):
    """A page's "Last turn" has the ninth and the tenth in one paragraph."""
    return re.sub(r"\n(?=.*[Tt]urn 10\b)", "\n\n", text)


def ducks_taken(text):
    """By others, as a page tells it."""
    return list(map(int, _TOOK_DUCKS.findall(MARKS.sub("", text))))


def heading(text):
    """The round and the turn that a hand is for."""
    return tuple(map(int, _HEADING.search(text).groups()))


def tables_offered(text):
    """What to type for each table, if the text asks which one is meant."""
    found = _WHICH_TABLE.search(text := MARKS.sub("", text))
    return re.findall(r": (/.+)", text[found.end() :]) if found else []


def says_alone(text):
    return "Nobody has come yet" in text


def offers_to_undo(text):
    return "/back undoes" in text


def says_erased(text):
    return "have been erased" in text


def bare_name(printed, listener):
    name = printed.removesuffix(" (auto)")
    return listener if name.lower() == "you" else name


def acknowledged(text):
    """The move that the text confirms, as (kind, number), if any."""
    if found := _PICKED.search(text):
        return "pick", int(found[1])
    return ("take", int(found[1])) if (found := _TOOK.match(text)) else None
