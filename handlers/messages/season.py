"""A season's standings, in words."""

import math
from fractions import Fraction

from handlers.messages.speech.voice import Voice, bold, lines, paragraphs
from handlers.stored.season import MOST_ENTRANTS, MOST_GAMES, Rank, Season, Title

PAGE = 20
TITLES_A_PAGE = 10
LEADERS = 5


def page_count(season: Season) -> int:
    standings, titles = len(season.standings()), len(season.titles)
    return max(1, math.ceil(standings / PAGE), math.ceil(titles / TITLES_A_PAGE))


def entrant_names(voice: Voice, season: Season) -> dict[int, str]:
    """Not HTML."""
    names = {number: each.name for number, each in enumerate(season.entrants) if each.player}
    former = dict.fromkeys(range(len(season.entrants)), voice.t("A former player"))
    return former | voice.labels(names)


def season_text(voice: Voice, season: Season, page: int, next_page: str) -> str:
    """`page` counts from 1, and `next_page` is the command for the one after it."""
    t, standings, title = voice.t, season.standings(), _heading(voice, season)
    own = [
        t(
            "Your place: {place} of {players}. Points {points}, games {games}.",
            place=rank.place,
            players=len(standings),
            points=shown(voice, rank.points),
            games=rank.games,
        )
        for rank in standings
        if not voice.in_group and season.entrants[rank.entrant].player == voice.listener
    ]
    ranks = _rank_lines(voice, season, standings[(page - 1) * PAGE : page * PAGE])
    titles = season.titles[::-1][(page - 1) * TITLES_A_PAGE : page * TITLES_A_PAGE]
    pages = page_count(season)
    more = t("Page {page} of {pages}. Next: {command}", page=page, pages=pages, command=next_page)
    return paragraphs(
        lines(bold(title), *own),
        ranks if standings else t("No game has counted yet."),
        lines(*(title_line(voice, each) for each in titles)),
        still_playing(voice, season) if season.ended_at else full_note(voice, season),
        scoring(voice) if page == 1 and not voice.brief else "",
        more if page < pages else "",
    )


def season_leaders(voice: Voice, season: Season) -> str:
    """For the group's records. Empty if it has had no season."""
    if not season.number:
        return ""
    ranks = _rank_lines(voice, season, season.standings()[:LEADERS])
    return lines(bold(_heading(voice, season)), ranks or voice.t("No game has counted yet."))


def _heading(voice: Voice, season: Season) -> str:
    facts = {"n": season.number, "group": voice.quote_title(season.group_title)}
    if season.is_running or season.ended_at:
        return voice.t("{group}, season {n}", **facts)
    return voice.t("{group}, season {n} (over)", **facts)


def _rank_lines(voice: Voice, season: Season, ranks: list[Rank]) -> str:
    names = entrant_names(voice, season)

    def line(rank: Rank) -> str:
        numbers = {"place": rank.place, "points": shown(voice, rank.points), "games": rank.games}
        name = voice.quote(names[rank.entrant])
        return voice.t("{place}. {name}: points {points}, games {games}", name=name, **numbers)

    return lines(*map(line, ranks))


def title_line(voice: Voice, title: Title) -> str:
    names = [
        voice.quote_name(each.name) if each.player else voice.t("A former player")
        for each in title.champions
    ]
    facts = {"n": title.season, "points": shown(voice, Fraction(title.points, title.divisor))}
    # A page of ten titles must fit in one message.
    first = voice.series((*names[:5], "…") if names[5:] else names)
    return voice.t("Champion of season {n}: {names} (points {points}).", names=first, **facts)


def shown(voice: Voice, points: Fraction) -> str:
    return voice.decimal(math.floor(10 * points + Fraction(1, 2)))


def still_playing(voice: Voice, season: Season) -> str:
    return voice.t(
        "Season {n} takes no new games. I will name its champion when those being played are over.",
        n=season.number,
    )


def ending_text(voice: Voice, season: Season) -> str:
    won = [title_line(voice, title) for title in season.titles if title.season == season.number]
    command = f"/results {season.number}"
    return lines(
        voice.t("Season {n} is over.", n=season.number),
        *won or [voice.t("No game counted, so it has no champion.")],
        voice.t("For its games, send {command}.", command=command) if season.games else "",
    )


def page_label(voice: Voice, page: int) -> str:
    return voice.t("Page {page}", page=page)


def earlier_results(voice: Voice, number: int) -> str:
    return voice.t("Results of season {n}", n=number)


def scoring(voice: Voice) -> str:
    return voice.t(
        "A game's points are the percentage of the other people at your table that you beat. "
        "A tie counts as half."
    )


def full_note(voice: Voice, season: Season) -> str:
    if not (season.is_full and season.is_running) and not season.left_out:
        return ""
    return voice.t(
        "A season holds {games} games and {players} players, and this one is full. "
        "Games left out: {count}. An admin can end it and start the next.",
        games=MOST_GAMES,
        players=MOST_ENTRANTS,
        count=season.left_out,
    )
