"""A review in words: how the game went, and the answer to each mistake that is tried again."""

from collections.abc import Sequence
from functools import partial

from engine.computer import reasons
from engine.computer.review import Decision, Luck, Mistake, Review
from handlers.messages.coach import aim_text, expectation, row_and_ducks, why_better
from handlers.messages.speech.voice import Voice, bold, lines, sentences

# Ducks.
CHEAP_ROW = 2


def summary(voice: Voice, reviews: Sequence[Review], *, has_puzzles: bool) -> str:
    """`reviews` are in the order of their rounds."""
    t, first, last = voice.t, reviews[0].own.number, reviews[-1].own.number
    if not any(each.moves for each in reviews):
        return t("The computer made all your picks in that round, so there is nothing to review.")
    ducks = voice.ducks(sum(each.own.ducks for each in reviews))
    if first < last:
        title = t("Your rounds {first} to {last}: {ducks}", first=first, last=last, ducks=ducks)
    elif last > 1:
        title = t("Your round {round}: {ducks}", round=last, ducks=ducks)
    else:
        title = t("Your round: {ducks}", ducks=ducks)
    praise = t("Well played! By what you could see, none of your picks was a real mistake.")
    return lines(bold(title), "" if has_puzzles else praise, _bad_luck(voice, reviews))


def _bad_luck(voice: Voice, reviews: Sequence[Review]) -> str:
    unlucky = [
        (each.own.number, each.bad_luck) for each in reviews if each.bad_luck and each.own.number
    ]
    if not unlucky:
        return ""
    number, luck = max(unlucky, key=lambda it: it[1].ducks)
    return voice.t(
        "Round {round}, turn {turn} was bad luck ({ducks}): your {card} had a chance of only "
        "about {percent}% of taking a row.",
        round=number,
        turn=luck.turn,
        ducks=voice.ducks(luck.ducks),
        card=luck.card,
        percent=round(100 * luck.risk),
    )


def move_made(voice: Voice, made: Decision) -> str:
    if made.position.played is None:
        return voice.t("You played {card}.", card=made.move)
    facts = row_and_ducks(voice, made.move, made.position) | {"card": made.position.played}
    return voice.t("For your {card} you chose row {row} ({ducks}).", **facts)


def answer(voice: Voice, made: Decision, mistake: Mistake | None) -> str:
    """A later release's coach may see no mistake where an earlier one did."""
    t, position = voice.t, made.position
    if mistake is None:
        return lines(t("That is no mistake."), _what_happened(voice, made))
    if position.played is None:
        better = t("Better was {card}.", card=mistake.better)
    else:
        facts = row_and_ducks(voice, mistake.better, position)
        better = t("Better was row {row} ({ducks}).", **facts)
    luck = {
        Luck.GOOD: t("That total was good luck."),
        Luck.BAD: t("Some of that was bad luck."),
        Luck.NONE: t("Some of that came of later mistakes."),
        None: "",
    }[mistake.luck]
    return lines(
        sentences(better, aim_text(voice, mistake.plays_to_win), why_better(voice, mistake)),
        expectation(voice, mistake),
        sentences(_what_happened(voice, made), luck),
        bold(_next_time(voice, mistake)),
    )


def _what_happened(voice: Voice, made: Decision) -> str:
    t, facts = voice.t, {"card": made.position.played or made.move, "row": made.row + 1}
    if made.taken:
        went = t("Your {card} took row {row}: {ducks}.", ducks=voice.ducks(made.taken), **facts)
    else:
        went = t("Your {card} went to row {row}.", **facts)
    return sentences(
        t("The picks were {cards}.", cards=voice.series(sorted(made.cards))),
        went,
        t("From this turn to the end, you took: {ducks}.", ducks=voice.ducks(made.taken_since)),
    )


def _next_time(voice: Voice, mistake: Mistake) -> str:
    """What to look for in another position. It follows from the first of the reasons."""
    t, position = voice.t, mistake.decision.position
    match mistake.reasons[0] if mistake.reasons else None:
        case reasons.Misfit(card) if reasons.ducks_at_once(card, position) <= CHEAP_ROW:
            return t("Next time: even a cheap row costs ducks, so look at your other cards first.")
        case reasons.Misfit():
            return t("Next time: keep a card that fits no row until one row is cheap.")
        case reasons.FullRow():
            return t("Next time: count the cards in the row that yours is heading for.")
        case reasons.CheaperCard():
            return t("Next time: if you must take a row, count what each card would cost.")
        case reasons.CheapExit():
            return t("Next time: while a row is cheap, get rid of a card that fits nowhere.")
        case reasons.Extreme():
            return t("Next time: play your highest and lowest cards early, and keep the middle.")
        case reasons.Strands():
            return t("Next time: do not take away the place that another of your cards needs.")
        case reasons.PlaceWillGo():
            return t("Next time: play first the card whose place is about to go.")
        case reasons.UnderTheLimit():
            return t("Next time: add the row's ducks to your total, and mind the limit.")
        case reasons.CostsRivals():
            return t("Next time: see where the other cards will go after each row.")
        case reasons.MorePlaces():
            return t("Next time: take the row that leaves your other cards a place.")
        case _ if _was_a_dearer_row(mistake):
            return t("Next time: take the row with the fewest ducks.")
        case reason if reason or mistake.risks:
            return t("Next time: count the free places, and the cards that can get there first.")
    return t("Next time: look at what a move leaves for your other cards.")


def _was_a_dearer_row(mistake: Mistake) -> bool:
    _, position, row, *_ = mistake.decision
    cost = partial(reasons.ducks_at_once, position=position)
    return position.played is not None and cost(mistake.better) < cost(row)
