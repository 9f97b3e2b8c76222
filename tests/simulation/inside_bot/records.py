"""Everyone's games, wins and points as they are stored in the end, held against the model's."""

from collections import defaultdict

from handlers.stored.league import LEAGUES, Member
from handlers.stored.season import SEASONS
from handlers.stored.stats import CAREERS
from tests.simulation.model.promises import Violation


def check_records(cast, audits, items):
    def stored(repository, name):
        return repository.open(items.get(repository.key(name)), 0).value

    def check(person, record, counted_in):
        games = sum(audit.replay.games[person.id] for audit in counted_in)
        expected = games, sum(audit.replay.wins[person.id] for audit in counted_in)
        counted = (record.games, record.wins) if record else (0, 0)
        erased = person.id in cast.forgotten and counted <= expected
        if counted != expected and not erased:
            raise Violation(f"{person.name}'s games and wins: {counted}, not {expected}")

    groups = defaultdict(list)
    for audit in audits:
        if audit.circle.key.home < 0:
            groups[audit.circle.key.home].append(audit)
    for person in cast.people:
        check(person, stored(CAREERS, person.id).stats, audits)
        for home, in_group in groups.items():
            check(person, stored(LEAGUES, home).members.get(person.id, Member()).stats, in_group)
    for home, in_group in groups.items():
        season = stored(SEASONS, home)
        points = {season.entrants[rank.entrant].player: rank.points for rank in season.standings()}
        for person in cast.people if season.number else ():
            counted = points.get(person.id, 0)
            expected = sum(audit.replay.points[person.id] for audit in in_group)
            if counted != expected and not (person.id in cast.forgotten and counted < expected):
                raise Violation(f"{person.name}'s points in the season: {counted}, not {expected}")
