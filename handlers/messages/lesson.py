"""The words of /learn. They are few, since a newcomer wants to play."""

from engine.cards import ducks_in
from engine.lesson import Step, Topic
from handlers.messages.speech.voice import Voice, sentences


def rule_and_question(voice: Voice, step: Step) -> tuple[str, str]:
    t, card = voice.t, step.card
    match step.topic:
        case Topic.WHICH_ROW:
            rule = t("A card joins the row that ends closest below it.")
            return rule, t("Which row gets {card}? Tap or type.", card=card)
        case Topic.SIXTH_CARD:
            rule = t("A row's sixth card replaces the other five. You take them, which is bad.")
            return rule, t("Which card takes nothing?")
        case Topic.TOO_LOW:
            rule = t("A card below every row's end replaces a row that you choose and take.")
            return rule, t("Which card is too low?")
        case Topic.DUCKS:
            rule = t("Each card carries 1 to 7 ducks. Take the fewest to win.")
            return rule, t("Take the cheapest row with {card}.", card=card)
    low, *others = step.earlier
    picks = t(
        "Rivals picked {cards}. The {low} takes row {row}.",
        cards=voice.series((low, *others)),
        low=low,
        row=len(step.rows),
    )
    rule = t("Everyone picks in secret. The lowest card is placed first.")
    return rule, sentences(picks, t("Which row gets your {card}?", card=card))


def row_text(voice: Voice, step: Step, row: int) -> str:
    """Ducks are left out wherever they would only be in the way."""
    facts = {"row": row + 1, "cards": voice.series(step.rows[row])}
    if step.topic is not Topic.DUCKS:
        return voice.t("Row {row}: {cards}", **facts)
    ducks = voice.ducks(ducks_in(step.rows[row]))
    return voice.t("Row {row}: {cards} ({ducks})", ducks=ducks, **facts)


def what_happens(voice: Voice, step: Step, move: int) -> str:
    """After a wrong answer."""
    t, went = voice.t, step.outcome(move)
    facts = {"card": went.card, "row": went.row + 1}
    if step.topic is Topic.DUCKS:
        cost = t("{card} would take row {row}: {ducks}.", ducks=voice.ducks(went.ducks), **facts)
        return sentences(cost, t("Another row costs less."))
    if step.card is None and went.taken:
        return t("{card} would be the sixth card of row {row}, and take it.", **facts)
    if step.card is None:
        return t("{card} would follow {end}.", card=went.card, end=step.rows[went.row][-1])
    ends = [row[-1] for row in step.rows_by_then]
    by_then = t("By then the rows end in {ends}.", ends=voice.series(ends)) if step.earlier else ""
    facts = {"card": step.card, "row": move + 1, "end": ends[move]}
    if ends[move] > step.card:
        return sentences(by_then, t("Row {row} ends in {end}, which is above {card}.", **facts))
    closer = t("Row {row} ends in {end}, but another ends closer below {card}.", **facts)
    return sentences(by_then, closer)


def ending(voice: Voice, last: Step) -> str:
    went = last.outcome(0)
    return voice.t(
        "Yes! After the {other}, your {card} is the sixth card: {ducks}.",
        other=went.taken[-1],
        card=went.card,
        ducks=voice.ducks(went.ducks),
    )
