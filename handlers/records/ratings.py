"""What one more game does to its players' statistics and ratings."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from engine.computer.position import Level
from engine.players import PlayerId, level_of
from engine.table.events import Standing
from handlers.stored.stats import RECENT_GAMES, Career, Skill, Stats


def with_game(
    everyone: Mapping[PlayerId, Stats], standings: Sequence[Standing]
) -> dict[PlayerId, Stats]:
    """The statistics of these people after one more game."""
    before = {s.player: everyone.get(s.player, Stats()) for s in standings}
    rated = (s for s in standings if not s.came_late)
    skills = _rated({s.player: (before[s.player].skill, s.place) for s in rated})
    return {
        standing.player: Stats(
            games=stats.games + 1,
            wins=stats.wins + standing.won,
            tally=stats.tally.plus(standing.tally),
            skill=stats.skill if standing.forfeits else skills.get(standing.player, stats.skill),
        )
        for standing, stats in zip(standings, before.values(), strict=True)
    }


def with_progress(career: Career, player: PlayerId, standings: Sequence[Standing]) -> Career:
    """`standings` has the computer players too."""
    standings = [each for each in standings if each.counts]
    if (own := next((each for each in standings if each.player == player), None)) is None:
        return career
    if own.was_hinted:
        return replace(career, hinted=career.hinted + 1)
    against = dict(career.against)
    for level in Level:
        if places := [each.place for each in standings if level_of(each.player) is level]:
            games, ahead = against.get(level, (0, 0))
            against[level] = games + 1, ahead + (own.place < min(places) and not own.forfeits)
    played = [(own.tally.rounds, own.tally.ducks)] if own.tally.rounds else []
    return replace(career, against=against, recent=(*career.recent, *played)[-RECENT_GAMES:])


def _rated(results: dict[PlayerId, tuple[Skill | None, int]]) -> dict[PlayerId, Skill]:
    """New skills from old skills and places. It takes two people to move a rating."""
    if len(results) < 2:
        return {}
    from openskill.models import BradleyTerryFull

    # Plackett-Luce, the library's usual model, can rate a tie for first below third place.
    model = BradleyTerryFull()
    teams = [[model.rating(s.mean, s.doubt) if s else model.rating()] for s, _ in results.values()]
    rated = model.rate(teams, ranks=[place for _, place in results.values()])
    return {player: Skill(new.mu, new.sigma) for player, (new,) in zip(results, rated, strict=True)}
