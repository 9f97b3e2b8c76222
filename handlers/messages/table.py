"""The lines that describe a table: its rows, its plays and its scores."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from engine.cards import Card, Cards, ducks_in
from engine.options import Ending, Options
from engine.players import PlayerId
from engine.rows import Rows, Side
from engine.rules import Rules, Sides
from engine.table.events import GameEnded, Play, RoundEnded, Score, Standing, Take, TurnPlayed
from handlers.messages.speech.voice import Voice, bold, lines, sentences


def row_line(voice: Voice, rows: Rows, row: int) -> str:
    cards, ducks = voice.series(rows[row]), voice.ducks(ducks_in(rows[row]))
    if voice.reader:  # How full a row is matters most, and by ear it would have to be counted.
        ducks = voice.series((voice.cards(len(rows[row])), ducks))
    return voice.t("Row {row}: {cards} ({ducks})", row=row + 1, cards=cards, ducks=ducks)


def row_ends(voice: Voice, rows: Rows, sides: Sides, *, numbered: bool) -> str:
    """All that a pick depends on."""

    def open_ends(row: Cards) -> object:
        is_range = Rules(sides=sides).placing.grows_left and len(row) > 1
        return voice.t("{low} to {high}", low=row[0], high=row[-1]) if is_range else row[-1]

    ends = [
        voice.series((open_ends(row), voice.cards(len(row)), voice.ducks(ducks_in(row))))
        for row in rows
    ]
    if numbered:
        return lines(
            *(voice.t("Row {row}: {end}.", row=n, end=end) for n, end in enumerate(ends, 1))
        )
    return voice.t("Row ends: {ends}.", ends=". ".join(ends))


def row_lines(voice: Voice, rows: Rows) -> str:
    return lines(*(row_line(voice, rows, row) for row in range(len(rows))))


def turn_title(voice: Voice, round_: int, turn: int) -> str:
    return bold(voice.t("Round {round}, turn {turn}", round=round_, turn=turn))


def play_line(voice: Voice, play: Play) -> str:
    placement, name = play.placement, voice.name(play.player)
    if play.stood_in:
        # Translators: the computer picked this card for an absent player.
        name = voice.t("{name} (auto)", name=name)
    facts = {"card": placement.card, "name": name, "row": placement.row + 1}
    if not placement.taken:
        if placement.side is Side.LEFT:
            return voice.t("{card}, {name}: row {row}, on the left", **facts)
        if placement.side is Side.RIGHT:
            return voice.t("{card}, {name}: row {row}, on the right", **facts)
        return voice.t("{card}, {name}: row {row}", **facts)
    facts["ducks"], is_mine = voice.ducks(placement.ducks), play.player == voice.listener
    if placement.side is Side.INSIDE and is_mine:
        return voice.t("{card}, {name}: fits nowhere, you take row {row} ({ducks})", **facts)
    if placement.side is Side.INSIDE:
        return voice.t("{card}, {name}: fits nowhere, takes row {row} ({ducks})", **facts)
    if placement.misfit and is_mine:
        return voice.t("{card}, {name}: too low, you take row {row} ({ducks})", **facts)
    if placement.misfit:
        return voice.t("{card}, {name}: too low, takes row {row} ({ducks})", **facts)
    if is_mine:
        return voice.t("{card}, {name}: sixth card, you take row {row} ({ducks})", **facts)
    return voice.t("{card}, {name}: sixth card, takes row {row} ({ducks})", **facts)


def why_a_row(voice: Voice, card: Card, *, is_tie: bool, side: Side | None) -> str:
    """`side` is the one that the rules give a misfit."""
    if is_tie:
        return voice.t("The {card} is equally near two rows.", card=card)
    if side:
        return voice.t("The {card} fits nowhere.", card=card)
    return voice.t("The {card} is too low.", card=card)


def holding_lines(voice: Voice, hands: Iterable[tuple[PlayerId, Cards]]) -> str:
    held = ((voice.opening_name(player), voice.series(sorted(cards))) for player, cards in hands)
    return lines(
        *(voice.t("{name}: {cards}", name=name, cards=cards) for name, cards in held if cards)
    )


def play_lines(voice: Voice, plays: Sequence[Play]) -> str:
    """In the order played. By ear one cannot skim, so a listener's own card comes first."""
    if voice.reader:
        plays = sorted(plays, key=lambda play: play.player != voice.listener)
    return lines(*(play_line(voice, play) for play in plays))


def revealed_lines(voice: Voice, cards: Iterable[tuple[PlayerId, Card]]) -> str:
    shown = (voice.t("{card}, {name}", card=card, name=voice.name(who)) for who, card in cards)
    return lines(*shown)


def totals_line(voice: Voice, turn: TurnPlayed) -> str:
    totals = [(play.player, play.total) for play in turn.plays if not play.left]
    return sentences(ducks_line(voice, totals), goal(voice, turn.options))


def ducks_line(voice: Voice, totals: Iterable[tuple[PlayerId, int]]) -> str:
    def total(player: PlayerId, ducks: int) -> str:
        # Read aloud, a name that ends in a digit would run into its score.
        colon = ":" if voice.plain_name(player).rstrip(")")[-1:].isdecimal() else ""
        return f"{voice.name(player)}{colon} {ducks}"

    fewest_first = sorted(totals, key=lambda each: each[1])
    return voice.t("Ducks: {scores}.", scores=voice.series(total(*each) for each in fewest_first))


def goal(voice: Voice, options: Options) -> str:
    """What ends the game, in a few words."""
    if options.rounds:
        return voice.t("Game length: {rounds}.", rounds=voice.rounds(options.rounds))
    if options.ending is Ending.CLASSIC:
        return voice.t("The game ends at {limit}.", limit=options.limit)
    # Translators: a player with this many ducks is out of the game.
    return voice.t("Out at {limit}.", limit=options.limit)


def score_lines(voice: Voice, scores: Sequence[Score]) -> str:
    def line(score: Score) -> str:
        text = voice.t(
            "{name}: {in_round} this round, {total} in all",
            name=voice.opening_name(score.player),
            in_round=score.in_round,
            total=score.total,
        )
        return _marked(voice, text, score)

    return lines(*map(line, sorted(scores, key=lambda s: (s.left, s.out, s.total))))


def round_summary(voice: Voice, ended: RoundEnded, later: Iterable[object] = ()) -> str:
    """`later` holds the events told along with this one, whose news it does not repeat."""
    repeated = any(isinstance(event, GameEnded) and event.worst == ended.worst for event in later)
    clean = [score.player for score in ended.scores if not score.in_round and not score.left]
    return lines(
        bold(voice.t("Ducks after round {round}", round=ended.round)),
        score_lines(voice, ended.scores),
        "" if repeated else _worst_take(voice, ended.worst),
        voice.t("Took nothing: {names}.", names=voice.names(clean)) if clean else "",
    )


def verdict(voice: Voice, ended: GameEnded) -> str:
    winners = [standing.player for standing in ended.standings if standing.won]
    if not winners and any(not each.left for each in ended.standings):
        return voice.t("Game over, with no winner.")
    if not winners:
        return voice.t("Game over. Everyone has left.")
    if len(winners) > 1:
        return voice.t("Game over. A shared win: {names}!", names=voice.names(winners))
    if winners == [voice.listener]:
        return voice.t("Game over. You win!")
    return voice.t("Game over. {name} wins!", name=voice.name(winners[0]))


def game_summary(voice: Voice, ended: GameEnded) -> str:
    trophy = "🏆 " if ended.standings[0].won and not voice.reader else ""
    return lines(
        trophy + bold(verdict(voice, ended)),
        *(standing_line(voice, standing, ended) for standing in ended.standings),
        _worst_take(voice, ended.worst, of_game=any(s.tally.rounds > 1 for s in ended.standings)),
    )


def card_ranges(voice: Voice, cards: Cards) -> str:
    """Such as "3, 5 to 9, 12, 13"."""
    parts: list[object] = []
    for _, pairs in groupby(enumerate(cards), key=lambda pair: pair[1] - pair[0]):
        run = [card for _, card in pairs]
        parts += [voice.t("{low} to {high}", low=run[0], high=run[-1])] if len(run) > 2 else run
    return voice.series(parts)


def average(ducks: int, rounds: int) -> int:
    """In tenths, with a half rounded up. Floats would round 20.25 down and 19.75 up."""
    return (20 * ducks + rounds) // (2 * rounds)


def standing_line(voice: Voice, standing: Standing, ended: GameEnded) -> str:
    tally, last = standing.tally, standing.last_finished
    text = voice.t(
        "{place}. {name}: {ducks}",
        place=standing.place,
        name=voice.opening_name(standing.player),
        ducks=voice.ducks(standing.total),
    )
    # A total that includes an unfinished round has no average to match it.
    if tally.rounds > 1 and tally.ducks == standing.total and not standing.left:
        each = voice.decimal(average(tally.ducks, tally.rounds))
        text = voice.t("{line}, {average} a round", line=text, average=each)
    if standing.came_late:
        text = voice.t("{line} (came in round {round})", line=text, round=standing.first_round)
    if standing.kicked:
        return voice.t("{line} (removed in round {round})", line=text, round=last + 1)
    if standing.forfeits and not standing.left:
        return voice.t("{line} (no win or points, for removing a player)", line=text)
    if standing.left:
        return voice.t("{line} (left in round {round})", line=text, round=last + 1)
    if any(
        other.last_finished + other.left > last
        for other in ended.standings
        if other.place < standing.place
    ):
        return voice.t("{line} (out after round {round})", line=text, round=last)
    return text


def _marked(voice: Voice, line: str, score: Score) -> str:
    if score.kicked:
        return voice.t("{line} (removed from the game)", line=line)
    if score.left:
        return voice.t("{line} (left the game)", line=line)
    return voice.t("{line} (out)", line=line) if score.out else line


def _worst_take(voice: Voice, take: Take | None, *, of_game: bool = False) -> str:
    if take is None:
        return ""
    name, ducks = voice.name(take.player), voice.ducks(take.ducks)
    if of_game:
        return voice.t("Worst take of the game: {name}, {ducks}.", name=name, ducks=ducks)
    return voice.t("Worst take: {name}, {ducks}.", name=name, ducks=ducks)
