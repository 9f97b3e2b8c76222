"""Hints and reviews. Both give a card the same reasons."""

from engine.computer.hint import LIKELY, Hint
from engine.computer.review import Mistake, Review
from engine.rules import Rules
from engine.table.views import GameView
from handlers.messages.speech.voice import Voice, bold, lines
from handlers.messages.table import row_ends, row_lines

# A risk this much higher is the reason why a pick was worse.
RISKIER = 0.1


def card_hint(voice: Voice, hint: Hint) -> str:
    why = _cost_of_keeping(voice, hint)
    if hint.risk >= LIKELY and not why:
        why = voice.t("By the end of the round, any other card costs you more or your rivals less.")
    second = voice.t("{card} is nearly as good.", card=hint.runner_up) if hint.runner_up else ""
    parts = voice.t("Try {card}.", card=hint.move), _risk(voice, hint), why, second
    return " ".join(filter(None, parts))


def row_hint(voice: Voice, hint: Hint, game: GameView) -> str:
    card, place = game.revealed[0][1], game.options.rules.placing.place
    costs = {row: place(card, game.rows, row)[1].ducks for row in game.row_choices}
    facts = {"row": hint.move + 1, "ducks": voice.ducks(costs[hint.move])}
    if costs[hint.move] == min(costs.values()):
        advice = voice.t("Try row {row} ({ducks}): no row costs less.", **facts)
    else:
        advice = voice.t(
            "Try row {row} ({ducks}). It is not the cheapest, but by the end of the round "
            "any other costs you more or your rivals less.",
            **facts,
        )
    if hint.runner_up is None:
        return advice
    return " ".join((advice, voice.t("Row {row} is nearly as good.", row=hint.runner_up + 1)))


def review_text(voice: Voice, review: Review, ducks: int, rules: Rules) -> str:
    t = voice.t
    if not review.picks:
        return t("The computer made all your picks in that round, so there is nothing to review.")
    parts = [bold(t("Your last round: {ducks}", ducks=voice.ducks(ducks)))]
    parts += [_mistake(voice, each, rules) for each in review.mistakes]
    if not review.mistakes:
        parts.append(
            t("Well played! By what you could see, none of your picks was a real mistake.")
        )
    if luck := review.bad_luck:
        parts.append(
            t(
                "Turn {turn} was bad luck ({ducks}): your {card} had a chance of only about "
                "{percent}% of taking a row.",
                turn=luck.turn,
                ducks=voice.ducks(luck.ducks),
                card=luck.card,
                percent=round(100 * luck.risk),
            )
        )
    return "\n\n".join(parts)


def _mistake(voice: Voice, mistake: Mistake, rules: Rules) -> str:
    t, played, better = voice.t, mistake.played, mistake.better
    rows = row_lines(voice, mistake.rows)
    if voice.brief:
        rows = row_ends(voice, mistake.rows, rules.sides, numbered=True)
    why = _cost_of_keeping(voice, better) or t("It leaves you a better hand for the later turns.")
    if played.risk >= better.risk + RISKIER:
        yours = t("Yours had a chance of about {percent}%.", percent=round(100 * played.risk))
        sure = t("Yours was sure to take one.")
        why = f"{_risk(voice, better)} {sure if played.certain else yours}"
    return lines(
        bold(t("Turn {turn}: you played {card}", turn=mistake.turn, card=played.move)),
        rows,
        t(
            "Better was {card}. Saving: about {ducks}.",
            card=better.move,
            ducks=voice.ducks(round(mistake.ducks)),
        ),
        why,
    )


def _risk(voice: Voice, hint: Hint) -> str:
    t, percent = voice.t, round(100 * hint.risk)
    if hint.certain:
        return t("It will take a row.") if hint.risk else t("It cannot take a row this turn.")
    if hint.row is None:
        return t(
            "It fits no row now, and has a chance of about {percent}% of taking one.",
            percent=percent,
        )
    return t(
        "It is heading for row {row}, with a chance of about {percent}% of taking a row.",
        row=hint.row + 1,
        percent=percent,
    )


def _cost_of_keeping(voice: Voice, hint: Hint) -> str:
    if hint.if_kept is None:
        return ""
    return voice.t(
        "Kept for later, it is likely to cost more: about {ducks}.",
        ducks=voice.ducks(round(hint.if_kept)),
    )
