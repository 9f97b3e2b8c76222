"""Hints, and why one move is better than another. It gives only reasons that the engine found."""

from typing import assert_never

from engine.cards import Card
from engine.computer import reasons
from engine.computer.hint import Hint
from engine.computer.position import Position
from engine.computer.reasons import Reason, ducks_at_once
from engine.computer.review import Mistake, Opinion, whole
from engine.computer.risk import Risk
from handlers.messages.speech.voice import Voice, lines, sentences
from handlers.messages.table import why_a_row


def hint_text(voice: Voice, hint: Hint, position: Position) -> str:
    t, second = voice.t, hint.as_good[0] if hint.as_good else None
    if hint.risk:
        advice = sentences(t("Try {card}.", card=hint.move), _its_risk(voice, hint.risk, hint.row))
        runner_up = "" if second is None else t("{card} is nearly as good.", card=second)
    else:
        advice = _row_advice(voice, hint.move, position)
        runner_up = "" if second is None else t("Row {row} is nearly as good.", row=second + 1)
    why = (_reason(voice, reason, position) for reason in hint.reasons)
    return sentences(advice, *why, runner_up, aim_text(voice, hint.plays_to_win))


def opinion_text(voice: Voice, position: Position, opinion: Opinion) -> str:
    t, (advice, move, risk, mistake) = voice.t, opinion
    if move is None:
        return hint_text(voice, advice, position)
    if move == advice.move:
        return sentences(t("That is my choice too."), hint_text(voice, advice, position))
    if mistake is None:
        own = _risk(voice, move, risk) if risk else ""
        fair = sentences(t("That is no mistake."), own, t("My own choice:"))
        return lines(fair, hint_text(voice, advice, position))
    if position.played is not None:
        better = t(
            "Better is row {row} ({ducks}).", **row_and_ducks(voice, mistake.better, position)
        )
    else:
        better = t("Better is {card}.", card=mistake.better)
    aim = aim_text(voice, mistake.plays_to_win)
    return lines(sentences(better, aim), why_better(voice, mistake), expectation(voice, mistake))


def why_better(voice: Voice, mistake: Mistake) -> str:
    position = mistake.decision.position
    why = [_reason(voice, reason, position) for reason in mistake.reasons]
    if mistake.risks:
        risks = zip((mistake.better, mistake.decision.move), reversed(mistake.risks), strict=True)
        why = [*(_risk(voice, *each) for each in risks), *why]
    return sentences(*why)


def expectation(voice: Voice, mistake: Mistake) -> str:
    return voice.t(
        "Expected by the round's end: about {ducks} with your move, and about "
        "{other_ducks} with the better one.",
        ducks=voice.ducks(whole(mistake.expected)),
        other_ducks=voice.ducks(whole(mistake.expected_if_better)),
    )


def _row_advice(voice: Voice, row: int, position: Position) -> str:
    offered = position.placing.choices(position.revealed[0], position.rows)
    facts = row_and_ducks(voice, row, position)
    if ducks_at_once(row, position) == min(ducks_at_once(other, position) for other in offered):
        return voice.t("Try row {row} ({ducks}): no row costs less.", **facts)
    return voice.t("Try row {row} ({ducks}), though it is not the cheapest.", **facts)


def row_and_ducks(voice: Voice, row: int, position: Position) -> dict[str, object]:
    return {"row": row + 1, "ducks": voice.ducks(ducks_at_once(row, position))}


def aim_text(voice: Voice, plays_to_win: bool) -> str:
    if not plays_to_win:
        return ""
    return voice.t("This goes by your chance of winning, not by ducks alone.")


def _its_risk(voice: Voice, risk: Risk, row: int | None) -> str:
    t, percent = voice.t, round(100 * risk.chance)
    if risk.certain:
        return t("It will take a row.") if risk.chance else t("It cannot take a row this turn.")
    if row is None:
        return t(
            "It fits no row now, and has a chance of about {percent}% of taking one.",
            percent=percent,
        )
    return t(
        "It is heading for row {row}, with a chance of about {percent}% of taking a row.",
        row=row + 1,
        percent=percent,
    )


def _risk(voice: Voice, card: Card, risk: Risk) -> str:
    if not risk.certain:
        return voice.t(
            "The {card} has a chance of about {percent}% of taking a row.",
            card=card,
            percent=round(100 * risk.chance),
        )
    if risk.chance:
        return voice.t("The {card} is sure to take a row.", card=card)
    return voice.t("The {card} cannot take a row.", card=card)


def _reason(voice: Voice, reason: Reason, position: Position) -> str:
    t = voice.t
    match reason:
        case reasons.Misfit(card):
            return why_a_row(voice, card, is_tie=False, side=position.placing.misfit_side)
        case reasons.FullRow(card, row, ducks):
            return t(
                "The {card} is heading for row {row}, which is full ({ducks}).",
                card=card,
                row=row + 1,
                ducks=voice.ducks(ducks),
            )
        case reasons.CrowdedRow(card, row, room, ahead):
            return t(
                "Rivals can fill row {row} before the {card}. Free places: {room}. "
                "Cards that could get there first: {count}.",
                card=card,
                row=row + 1,
                room=room,
                count=ahead,
            )
        case reasons.CheaperCard(card, other, ducks, other_ducks):
            return t(
                "If placed first, the {card} would take fewer ducks than the {other}: "
                "{count} against {other_count}.",
                card=card,
                other=other,
                count=ducks,
                other_count=other_ducks,
            )
        case reasons.NoWayOut(ducks):
            return t(
                "If placed first, each of your cards would take a row, "
                "and none would cost less ({ducks}).",
                ducks=voice.ducks(ducks),
            )
        case reasons.CheapExit(card, ducks):
            return t(
                "Now the {card} can take the cheapest row ({ducks}). "
                "Later it is likely to cost more.",
                card=card,
                ducks=voice.ducks(ducks),
            )
        case reasons.Extreme(card, is_low=True):
            return t(
                "Later the {card} is likely to cost more: "
                "few cards that rivals may hold are lower.",
                card=card,
            )
        case reasons.Extreme(card):
            return t(
                "Later the {card} is likely to cost more: "
                "few cards that rivals may hold are higher.",
                card=card,
            )
        case reasons.Strands(card, other):
            return t(
                "If placed first, the {card} leaves your {other} with no free place.",
                card=card,
                other=other,
            )
        case reasons.PlaceWillGo(card, row, room):
            return t(
                "The {card} has a place in row {row} now, which rivals can soon fill or pass. "
                "Free places: {room}.",
                card=card,
                row=row + 1,
                room=room,
            )
        case reasons.UnderTheLimit(row, other):
            return t(
                "Row {other} brings you to the score limit, and row {row} does not.",
                row=row + 1,
                other=other + 1,
            )
        case reasons.CostsRivals(row, other, ducks, other_ducks):
            return t(
                "Your rivals take more ducks this turn after row {row} than after row {other}: "
                "{count} against {other_count}.",
                row=row + 1,
                other=other + 1,
                count=ducks,
                other_count=other_ducks,
            )
        case reasons.MorePlaces(row, other, cards, other_cards):
            return t(
                "More of your cards have a free place after row {row} than after row {other}: "
                "{count} against {other_count}.",
                row=row + 1,
                other=other + 1,
                count=cards,
                other_count=other_cards,
            )
    assert_never(reason)
