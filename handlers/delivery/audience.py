"""Who is told each event."""

from collections.abc import Iterable
from typing import assert_never

from engine.options import Reports
from engine.players import PlayerId
from engine.table import events as news
from engine.table.seats import players_at
from engine.table.state import Game, Split
from handlers.stored.stored_table import TABLE_CHAT, Recipient, StoredTable
from handlers.venues import Venue

_WATCHED = (
    news.RoundDealt,
    news.TurnPlayed,
    news.GameEnded,
    news.Paused,
    news.Stalled,
    news.Resumed,
    news.Closed,
    news.FinishAgreed,
)


def audience(event: news.Event, stored: StoredTable, venue: Venue) -> tuple[Recipient, ...]:
    """`stored` is as the step that gave the event left it."""
    people = [
        player
        for player in dict.fromkeys((*_people(event, stored, venue), *_onlookers(event, stored)))
        if player in stored.people
        and stored.people[player].can_be_told
        and (player not in stored.muted or event == news.Departed(player, kicked=True))
    ]
    return (TABLE_CHAT, *people) if venue.has_group and _is_for_group(event, stored) else (*people,)


def _is_for_group(event: news.Event, stored: StoredTable) -> bool:
    stage = stored.table.stage
    match event:
        case news.LobbyOpened() | news.Seated() | news.Reminded() | news.StillAlone():
            return False
        case news.StartsSoon() | news.Overflowed() | news.Unseated() | news.SeatLapsed():
            return False
        case news.Unfinished() | news.NotDealtIn():
            return False
        case news.DraftOpened() | news.TakeAwaited() | news.TakeMissed():
            return False  # The deal that ends a draft tells of all of it.
        case news.RoundDealt():
            return event.options.reports is Reports.TURN or event.round == 1
        case news.TurnPlayed():
            return event.options.reports is Reports.TURN
        case news.RowAwaited():
            return stage is not None and stage.options.reports is Reports.TURN
        case news.Departed():
            return event.kicked or not event.from_lobby
        case news.Closed():
            return event.why is not news.Closing.GROUP_GONE
        case news.RoundEnded() | news.GameEnded() | news.Paused() | news.Stalled() | news.Resumed():
            return True
        case news.WentAway() | news.CameBack() | news.CutOff() | news.BackInReach():
            return True
        case news.HostChanged() | news.Dropped() | news.Forfeited() | news.NotStarted():
            return True
        case news.DealtIn() | news.FinishAsked() | news.FinishAgreed() | news.TimerChanged():
            return True
        case news.TablesDrawn() | news.PartEnded() | news.PartStalled() | news.AllEnded():
            return True
        case _:
            assert_never(event)


def _onlookers(event: news.Event, stored: StoredTable) -> Iterable[PlayerId]:
    """Watchers follow the game itself, and those who are out hear each round's result."""
    match event, stored.table.stage:
        case news.RoundEnded(), Game(seats=seats):
            return (*stored.watchers, *(seat.player for seat in seats if not seat.has_left))
        case news.RoundEnded(), None if stored.table.result:
            standings = stored.table.result.standings
            return (*stored.watchers, *(each.player for each in standings if not each.left))
    is_split = isinstance(stored.table.stage, Split)
    return stored.watchers if isinstance(event, _WATCHED) and not is_split else ()


def _people(event: news.Event, stored: StoredTable, venue: Venue) -> Iterable[PlayerId]:
    stage = stored.table.stage
    seated = players_at(stage) if stage else ()
    readers = [
        player for player in seated if player in stored.people and stored.people[player].reader
    ]
    # The sighted see the lesser news in the group, if there is one. By ear there is no glancing.
    bystanders = readers if venue.has_group else seated
    match event:
        case news.LobbyOpened():
            return [player for player in stored.invited if player not in seated]
        # A listener does not hear a lobby being edited.
        case news.Seated(player) if not stored.chat.id:
            # Their own lobby welcomes them. The host is probably in another chat, sharing the link.
            hosts = [other for other in seated if stage and other == stage.host]
            return [other for other in (*hosts, *readers) if other != player]
        case news.Departed() | news.CameBack() if isinstance(stage, Split):
            return []  # Their own table tells them.
        case news.TablesDrawn() | news.PartEnded() | news.PartStalled() | news.AllEnded():
            return []
        case news.Unfinished():
            return []
        case news.Overflowed():
            return [stage.host] if stage and stage.host and venue.has_group else []
        case news.StartsSoon() | news.NotStarted():
            return seated
        case news.Departed(player, from_lobby=True):
            return [player, *readers]
        case news.DraftOpened(players=players):
            return players
        case news.TakeAwaited(player) | news.TakeMissed(player) | news.NotDealtIn(player):
            return [player]
        case news.StillAlone(player) | news.Unseated(player) | news.SeatLapsed(player):
            return [player]
        case news.Seated(player):
            host = [stage.host] if stage and stage.host and stage.host in readers else []
            return [player, *host] if venue.seats_others else []
        case news.Closed(news.Closing.EXPIRED) if venue.is_daily:
            return []  # It writes to nobody who has not asked.
        case news.RoundDealt(players=players) | news.Reminded(players) | news.Closed(_, players):
            return players
        case news.RowAwaited():
            return [event.chooser, *seated]
        case news.TurnPlayed(plays=plays):
            return [play.player for play in plays if not play.left]
        case news.RoundEnded(scores=scores):
            return [score.player for score in scores if not score.left]
        case news.GameEnded(standings=standings):
            return [standing.player for standing in standings if not standing.left]
        case news.WentAway() | news.CameBack() | news.CutOff() | news.HostChanged():
            return [event.player, *bystanders]
        case news.Departed() | news.Dropped() | news.Forfeited():
            return [event.player, *bystanders]
        case news.BackInReach():
            return [other for other in bystanders if other != event.player]
        case news.FinishAsked(player):
            return [other for other in seated if other != player]
        case news.DealtIn() | news.FinishAgreed() | news.TimerChanged():
            return seated
        case news.Paused() | news.Stalled() | news.Resumed():
            return seated
        case _:
            assert_never(event)
