"""A position to practise on, from the lesson or from a review, as the chat shows it."""

from typing import NamedTuple

from engine.cards import Cards
from engine.computer.review import Puzzle
from engine.lesson import STEPS
from engine.rows import Rows
from handlers.messages import lesson
from handlers.messages.buttons import ButtonData, Label, in_rows
from handlers.messages.review import move_made
from handlers.messages.speech.voice import Voice, bold, lines, paragraphs, sentences
from handlers.messages.story.batches import Pond
from handlers.messages.table import row_ends, row_line
from handlers.stored.profile import Practice
from infra.telegram import Button, Keyboard


class Exercise(NamedTuple):
    title: str
    lead: str
    rows: Rows
    row_lines: list[str]
    question: str
    answers: tuple[int, ...]
    """Cards, or rows from 1."""
    is_a_row: bool
    hand: Cards
    held: str = ""
    """The hand in words, unless the question has it."""
    waiting: str = ""
    grows_left: bool = False


def exercise_of(voice: Voice, practice: Practice) -> Exercise:
    """The lesson's last step stays once it is done."""
    count = len(practice.puzzles or STEPS)
    number = min(practice.step, count - 1)
    # Translators: the number of a step, and how many there are.
    place = voice.t("{n} of {count}", n=number + 1, count=count)
    if practice.puzzles:
        return _of_a_puzzle(voice, practice.puzzles[number], place)
    step = STEPS[number]
    rule, question = lesson.rule_and_question(voice, step)
    rows = [lesson.row_text(voice, step, row) for row in range(len(step.rows))]
    answers = tuple(range(1, len(rows) + 1)) if step.card else step.cards
    return Exercise(place, rule, step.rows, rows, question, answers, bool(step.card), step.cards)


def _of_a_puzzle(voice: Voice, puzzle: Puzzle, place: str) -> Exercise:
    t, made = voice.t, puzzle.decision
    position = made.position
    title = t("Turn {turn}.", turn=puzzle.turn)
    if puzzle.own.number:
        title = t("Round {round}, turn {turn}", round=puzzle.own.number, turn=puzzle.turn)
    rows = [row_line(voice, position.rows, row) for row in range(len(position.rows))]
    if voice.brief:
        rows = row_ends(voice, position.rows, position.sides, numbered=True).splitlines()
    waiting = voice.series(position.revealed[1:])
    return Exercise(
        voice.labelled(place, title),
        move_made(voice, made),
        position.rows,
        rows,
        t("Which row was better?") if puzzle.is_a_row else t("Which card was better?"),
        tuple(move + puzzle.is_a_row for move in position.moves),
        puzzle.is_a_row,
        position.hand,
        t("Your hand: {cards}.", cards=voice.series(position.hand)) if position.hand else "",
        t("Still to be placed: {cards}.", cards=waiting) if waiting else "",
        position.placing.grows_left,
    )


def question_text(voice: Voice, practice: Practice) -> str:
    exercise = exercise_of(voice, practice)
    # Not every screen reader announces a button.
    is_spelled_out = voice.reader and not (exercise.is_a_row or exercise.held)
    among = f"{voice.series(exercise.answers)}." if is_spelled_out else ""
    way_out = voice.t("Type it, or /try answer.") if practice.puzzles else ""
    return paragraphs(
        lines(bold(exercise.title), exercise.lead),
        lines(*exercise.row_lines),
        lines(exercise.waiting, exercise.held),
        sentences(bold(exercise.question), among, way_out),
    )


def picture(voice: Voice, practice: Practice) -> Pond | None:
    exercise = exercise_of(voice, practice)
    is_wanted = voice.sees_pictures and practice.is_asking
    return Pond(exercise.rows, (), exercise.grows_left) if is_wanted else None


def way_on(practice: Practice) -> Label | None:
    if practice.is_asking:
        return Label.SHOW_THE_ANSWER if practice.puzzles else None
    return Label.NEXT if practice.puzzles[practice.step + 1 :] else None


def keyboard(voice: Voice, practice: Practice, page: str) -> Keyboard:
    data = ButtonData("", prompt=practice.prompt)
    onward = [data.button(voice, label)] if (label := way_on(practice)) else []
    if not practice.is_asking:
        return [onward]
    answers = [
        data._replace(command="try", argument=str(each)).button(voice, str(each))
        for each in exercise_of(voice, practice).answers
    ]
    live = [Button(Label.LIVE_TABLE.text(voice), app=page)] if page and not practice.step else []
    return [*in_rows(answers, 5), onward + live]


def nothing_to_try(voice: Voice) -> str:
    return voice.t("There is no position to try now. /learn or /review gives one.")
