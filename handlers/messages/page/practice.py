"""A position to practise on, as a page shows it."""

from msgspec.structs import replace

from handlers.messages.buttons import Label
from handlers.messages.hand import card_with_ducks
from handlers.messages.page.buttons import button_of
from handlers.messages.page.frames import Button, Choice, Facts, News, RowChoice, View
from handlers.messages.page.turns import row_of
from handlers.messages.practice import exercise_of, way_on
from handlers.messages.speech.voice import Voice, lines, plain, sentences
from handlers.stored.profile import Practice

LEAVE_PRACTICE = "hand"
"""The command of the button that goes back to their table, or on to a first game."""


def practice_view(voice: Voice, practice: Practice, outcome: str, *, has_table: bool) -> View:
    """It shows no card's landing, which would give the answer away."""
    exercise, onward = exercise_of(voice, practice), way_on(practice)
    label = voice.t("Back to the table") if has_table else Label.PLAY_THE_COMPUTER.text(voice)
    leave = Button(label, LEAVE_PRACTICE, is_primary=not practice.is_asking and not onward)
    buttons = [button_of(voice, onward, is_primary=not practice.is_asking)] if onward else []
    frame = View(
        version=practice.prompt,
        language=voice.language,
        is_listener=voice.reader,
        stage="over",
        title=(Label.REVIEW if practice.puzzles else Label.LEARN).text(voice),
        subtitle=plain(exercise.title),
        status="",
        game=0,
        prompt=practice.prompt,
    )
    if not practice.is_asking:
        told = plain(outcome)
        details = list(filter(None, told.splitlines()))
        news = [News(practice.prompt, told, "notice")]
        return replace(
            frame,
            details=details,
            buttons=[*buttons, leave],
            news=news,
            facts=Facts(last=told),
        )
    praise = voice.t("Yes!") if practice.step and not practice.puzzles else ""
    lead, rows = sentences(praise, exercise.lead), lines(*exercise.row_lines)
    held = exercise.held or voice.t("Hand: {cards}.", cards=voice.series(exercise.hand))
    choices = [
        RowChoice(n - 1, None, exercise.row_lines[n - 1])
        for n in exercise.answers
        if exercise.is_a_row
    ]
    return replace(
        frame,
        stage="play",
        lead=plain(sentences(lead, exercise.waiting, exercise.question)),
        question=plain(lines(lead, rows, exercise.waiting, held, exercise.question)),
        rows=list(map(row_of, exercise.rows, exercise.row_lines)),
        grows_left=exercise.grows_left,
        row_choices=choices,
        hand=[Choice(card, card_with_ducks(voice, card)) for card in exercise.hand],
        may_pick=not exercise.is_a_row,
        facts=Facts(rows=rows, hand=held, last=plain(lines(lead, exercise.question))),
        buttons=buttons,
        extras=[leave],
    )
