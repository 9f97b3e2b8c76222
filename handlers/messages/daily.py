"""The daily deal in words: a result, a group's ranking, and a day's best line."""

from engine.players import PlayerId
from engine.round import Round, as_dealt, play_turn
from handlers.messages.buttons import Label, share_link
from handlers.messages.speech.names import labels_of
from handlers.messages.speech.voice import Voice, bold, lines, paragraphs, plain, sentences
from handlers.stored.daily import GAVE_UP, Day
from handlers.stored.days import date_of
from handlers.stored.league import Members
from handlers.stored.stored_table import DailyResult
from infra.telegram import Button, Keyboard


def title(voice: Voice, day: int) -> str:
    return voice.t("Daily deal, {date}", date=voice.verbatim(date_of(day)))


def standing_lines(voice: Voice, result: DailyResult) -> str:
    t = voice.t
    return lines(
        "" if result.is_fresh else t("Only your first try counts."),
        t("Your result: {ducks}.", ducks=_ducks(voice, result.ducks)),
        t("Par, as the hard computer played your cards: {ducks}.", ducks=voice.ducks(result.par)),
        t("Your place so far: {place} of {players}.", place=result.place, players=result.players)
        if result.place
        else t("It is not ranked, since you had seen this deal before /forget."),
        t("Days in a row: {count}.", count=result.streak),
    )


def result_text(voice: Voice, result: DailyResult) -> str:
    to_share = "" if voice.brief or result.ducks == GAVE_UP else _line_to_share(voice, result)
    return paragraphs(
        standing_lines(voice, result),
        to_share and lines(voice.t("To share:"), sentences(to_share, voice.link("daily"))),
        voice.t("A new deal comes each midnight UTC. /daily yesterday shows the last one's best."),
    )


def share_url(voice: Voice, result: DailyResult) -> str:
    return share_link(voice.link("daily"), plain(_line_to_share(voice, result)))


def result_keyboard(voice: Voice, result: DailyResult) -> Keyboard:
    share = Button(Label.SHARE.text(voice), url=share_url(voice, result))
    others = [Label.TRY_THE_DEAL_AGAIN.button(voice), Label.YESTERDAYS_BEST.button(voice)]
    return [[share] if result.ducks != GAVE_UP else [], others]


def _line_to_share(voice: Voice, result: DailyResult) -> str:
    """It names no card and no turn."""
    return voice.t(
        "6 Takes, {date}: {ducks}, par {par}.",
        date=voice.verbatim(date_of(result.day)),
        ducks=voice.ducks(result.ducks),
        par=result.par,
    )


def ranking_text(voice: Voice, day: int, ducks: dict[PlayerId, int], league: Members) -> str:
    labels = labels_of(league)
    listed = {player: its for player, its in ducks.items() if player in labels}
    names = voice.labels({player: labels[player] for player in listed})
    ranks = (
        voice.t(
            "{place}. {name}: {ducks}",
            place=1 + sum(other < listed[player] for other in listed.values()),
            name=voice.quote(name),
            ducks=_ducks(voice, listed[player]),
        )
        for player, name in names.items()
    )
    return paragraphs(
        lines(bold(title(voice, day)), lines(*ranks) or voice.t("Nobody here is listed yet.")),
        lines(
            voice.t("One round, the same for everyone: {link}", link=voice.link("daily")),
            voice.t("If you have played and are not listed, send /daily here."),
        ),
    )


def best_line(voice: Voice, day: int, scores: Day, best: Round) -> str:
    t, dealt = voice.t, as_dealt(best)
    round_, turns = dealt, []
    for turn in best.turns:
        round_, placements = play_turn(round_, turn)
        went = placements[0]
        facts = {"card": went.card, "row": went.row + 1}
        if went.taken:
            turns.append(
                t("{card} took row {row}: {ducks}.", ducks=voice.ducks(went.ducks), **facts)
            )
        else:
            turns.append(t("{card} went to row {row}.", **facts))
    return paragraphs(
        lines(
            bold(title(voice, day)),
            t("The best first try: {ducks}.", ducks=voice.ducks(best.ducks[0])),
            t("Par: {par}. Players: {count}.", par=scores.par, count=sum(scores.tries.values())),
        ),
        lines(
            t("Row ends: {ends}.", ends=voice.series(best.opening)),
            t("Cards dealt: {cards}.", cards=voice.series(dealt.hands[0])),
        ),
        lines(*turns),
    )


def _ducks(voice: Voice, ducks: int) -> str:
    # Translators: stands in place of a number of ducks, for a round that was not finished.
    return voice.t("given up") if ducks == GAVE_UP else voice.ducks(ducks)
