"""What is in the store, from one scan. It is built from public views, so it holds no hand."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.players import is_person
from engine.table.views import Ask, View, view_of
from handlers.stored.controls import Controls
from handlers.stored.group import Group
from handlers.stored.kinds import Damaged, value_of
from handlers.stored.profile import Profile
from handlers.stored.repository import NewerFormat
from handlers.stored.stored_table import StoredTable
from handlers.stored.usage import Usage
from handlers.venues import TableKey
from infra.store import Item

# A game counts as in play if it has moved this lately, and is taken to need this long for a turn.
IN_PLAY_WITHIN = 120
SECONDS_A_TURN = 20


class LiveTable(NamedTuple):
    key: TableKey
    title: str
    people: int
    waits_for: str
    since: int
    unsent: int


@dataclass
class Survey:
    people: int = 0
    groups: int = 0
    tables: list[LiveTable] = field(default_factory=list)
    games: dict[str, dict[str, Counter[str]]] = field(default_factory=dict)
    """By day and by venue: how many were finished, and unfinished."""
    sends_a_second: float = 0
    latest_question: int = 0
    """The most seconds by which a question that is being asked now was late."""
    controls: Controls = field(default_factory=Controls)
    newer_items: int = 0
    damaged: list[str] = field(default_factory=list)


def survey(items: Iterable[Item], now: int) -> Survey:
    found = Survey()
    for item in items:
        try:
            _note(found, item.name, value_of(item, now), now)
        except NewerFormat:
            found.newer_items += 1
        except Damaged as fault:
            found.damaged.append(str(fault))
    return found


def _note(found: Survey, name: str, value: object, now: int) -> None:
    match value:
        case Profile():
            found.people += value != Profile(updates=value.updates)
        case Group():
            found.groups += value.language is not None
        case Controls():
            found.controls = value
        case Usage():
            for venue, (finished, unfinished) in value.games.items():
                day = found.games.setdefault(name.partition("/")[0], defaultdict(Counter))
                day[venue].update(finished=finished, unfinished=unfinished)
        case StoredTable() if value.table.stage:
            _note_table(found, TableKey.parse(name), value, now)


def _note_table(found: Survey, key: TableKey, stored: StoredTable, now: int) -> None:
    view, since = view_of(stored.table), stored.table.active_at
    assert view.stage is not None
    people = sum(map(is_person, view.stage.players))
    prompt = getattr(stored.table.stage, "prompt", None)
    if view.game and prompt and not view.game.paused:
        since = prompt.opened_at
        if now - stored.table.active_at <= IN_PLAY_WITHIN:
            # A hand and a confirmation each, and the group's report and a question of a row.
            found.sends_a_second += (
                2 * people + 3 * key.venue.has_group + len(stored.watchers)
            ) / SECONDS_A_TURN
            found.latest_question = max(found.latest_question, prompt.late_by)
    unsent = len(stored.outbox.pending)
    found.tables.append(LiveTable(key, stored.chat.title, people, _waits_for(view), since, unsent))


def _waits_for(view: View) -> str:
    if view.lobby:
        return "its start time" if view.lobby.deals_at else "players, or the deal"
    if view.game is None:
        return "its tables to finish"
    if view.game.paused:
        return "someone to come back" if view.game.all_away else "the host to resume"
    move = {Ask.CARD: "a card", Ask.ROW: "a row", Ask.DRAFT: "a take"}[view.game.ask]
    return f"{move} from {len(view.game.awaited)}"
