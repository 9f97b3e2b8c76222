"""A person's statistics and a group's league, in words."""

from collections.abc import Sequence

from engine.computer.position import Level
from engine.players import PlayerId
from handlers.messages.speech.names import labels_of
from handlers.messages.speech.voice import Voice, bold, lines
from handlers.messages.table import average
from handlers.stored.league import Members
from handlers.stored.stats import Career, Skill, Stats

SHOWN_IN_LEAGUE = 10
FEWEST_COMPARED = 2


def stats_text(voice: Voice, title: str, stats: Stats) -> str:
    t, tally = voice.t, stats.tally
    if not stats.games:
        return lines(bold(title), t("No finished games yet. The daily deal is counted separately."))
    facts = [t("Games: {count}", count=stats.games), t("Wins: {count}", count=stats.wins)]
    if tally.best is not None:
        each = voice.decimal(average(tally.ducks, tally.rounds))
        facts.append(t("Ducks a round: {average}", average=each))
        facts.append(t("Best round: {ducks}", ducks=voice.ducks(tally.best)))
    if stats.skill:
        facts.append(t("Rating: {rating}", rating=_rating(voice, stats.skill)))
    else:
        facts.append(t("No game against another person has counted for a rating yet."))
    return lines(bold(title), *facts)


def _rating(voice: Voice, skill: Skill) -> str:
    # Translators: a rating that rests on too few games to mean much.
    provisional = voice.t("{rating} (provisional)", rating=skill.rating)
    return provisional if skill.is_provisional else str(skill.rating)


def progress_lines(voice: Voice, career: Career) -> str:
    against = (
        voice.t(
            "Against {level}: ahead in {ahead} of {games}",
            level=voice.level(level),
            games=games,
            ahead=ahead,
        )
        for level in Level
        for games, ahead in [career.against.get(level, (0, 0))]
        if games
    )
    hinted = voice.t(
        "Games with hints, which do not count towards your progress: {count}", count=career.hinted
    )
    return lines(*against, _trend(voice, career.recent), hinted if career.hinted else "")


def _trend(voice: Voice, games: Sequence[tuple[int, int]]) -> str:
    """The latest games against as many before them."""
    if (count := len(games) // 2) < FEWEST_COMPARED:
        return ""
    now, before = (
        average(sum(ducks for _, ducks in half), sum(rounds for rounds, _ in half))
        for half in (games[-count:], games[-2 * count : -count])
    )
    facts = {"count": count, "now": voice.decimal(now), "before": voice.decimal(before)}
    if now < before:
        return voice.t(
            "Ducks a round are falling: {now} in your last {count} games, from {before}.", **facts
        )
    return voice.t(
        "Ducks a round are not falling: {now} in your last {count} games, from {before}.", **facts
    )


def rank_line(voice: Voice, league: Members, player: PlayerId, whose: str) -> str:
    """Empty for someone who has no rating there. `whose` names the player, or else the group."""
    ratings = {p: each.stats.skill.rating for p, each in league.items() if each.stats.skill}
    if player not in ratings:
        return ""
    place = 1 + sum(rating > ratings[player] for rating in ratings.values())
    facts = {"name": whose, "place": place, "players": len(ratings)}
    return voice.t("{name}: rank {place} of {players}", **facts)


def league_text(voice: Voice, group: str, league: Members) -> str:
    title = bold(voice.t("Top players: {group}", group=voice.quote_title(group)))
    everyone = {player: each.stats for player, each in league.items()}
    ratings = {player: stats.skill.rating for player, stats in everyone.items() if stats.skill}
    if not ratings:
        return lines(title, voice.t("No game between people has been finished here yet."))
    best = sorted(ratings, key=lambda player: -ratings[player])[:SHOWN_IN_LEAGUE]
    labels = labels_of(league)
    names = voice.labels({player: labels[player] for player in best})

    def line(player: int, name: str) -> str:
        stats, tally = everyone[player], everyone[player].tally
        assert stats.skill
        text = voice.t(
            "{place}. {name}: rating {rating}, wins {wins} of {games}",
            place=1 + sum(rating > ratings[player] for rating in ratings.values()),
            name=voice.quote(name),
            rating=_rating(voice, stats.skill),
            wins=stats.wins,
            games=stats.games,
        )
        if not tally.rounds:
            return text
        each = voice.decimal(average(tally.ducks, tally.rounds))
        facts = {"line": text, "average": each, "best": tally.best}
        return voice.t("{line}, ducks a round {average}, best round {best}", **facts)

    return lines(title, *(line(*member) for member in names.items()))
