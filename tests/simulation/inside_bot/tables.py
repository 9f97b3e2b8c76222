"""Opens each table that the bot saves, and hands the checks a snapshot of it.

The item's size and its outbox mean nothing to the model, so they are checked here.
"""

from collections import defaultdict

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from engine.table import state
from handlers.stored.stored_table import TABLES, Missed, Outbox
from tests.simulation.model import snapshot
from tests.simulation.model.promises import LARGEST_ITEM, Violation

FIRST_ALIAS = 2**52


class TableReader:
    def __init__(self, cast, router):
        self._cast, self._router = cast, router
        self._outboxes = defaultdict(Outbox)

    def on_read(self, key):
        if name := _table_at(key):
            self._router.on_read(name)

    def on_write(self, item):
        if (name := _table_at(item.key)) not in self._router.audits:
            return
        stored, cast = TABLES.open(item, 0).value, self._cast
        cast.weather.note(f"saves version {item.version} of {name}")
        if len(item.data) > LARGEST_ITEM:
            raise Violation(f"The table's item has grown to {len(item.data)} bytes")
        _check_gaps(self._outboxes[name], stored.outbox)
        self._outboxes[name] = stored.outbox
        table = _unmasked(stored.table, cast.shy.id) if cast.forgotten else stored.table
        self._router.on_write(name, _snapshot(stored, table, item.version))


def _table_at(key):
    kind, _, name = key.pk.partition("#")
    return name if kind == TABLES.owner else None


def _check_gaps(before, after):
    for entry in after.pending:
        if isinstance(entry.event, Missed) and entry.number > before.last_number:
            backlog = sum(entry.to[0] in old.to for old in before.pending)
            if backlog + entry.number - before.last_number <= 11:
                raise Violation("A chat that was not far behind had its backlog dropped")


def _unmasked(value, person):
    """/forget passes a seat to an alias, and the model goes on following it under the old id.

    Only one person of a seed is ever forgotten, so every alias is theirs.
    """
    if isinstance(value, Struct):
        return type(value)(*_unmasked(astuple(value), person))
    if type(value) is tuple:
        return tuple(_unmasked(part, person) for part in value)
    return person if type(value) is int and value >= FIRST_ALIAS else value


def _snapshot(stored, table, version):
    return snapshot.Snapshot(
        stage=_stage(table.stage),
        fingerprint=b"" if table == state.Table() else msgpack.encode(table),
        last_id=table.last_id,
        last_order=stored.last_order,
        last_options=table.last_options and _options(table.last_options),
        last_round=table.last_round and _finished_round(table.last_round),
        last_parts=_parts(table.last_parts),
        result=table.result and _result(table.result),
        people=frozenset(stored.people),
        blocked=frozenset(player for player, person in stored.people.items() if person.blocked),
        expected=table.expected,
        invited=stored.invited,
        watchers=stored.watchers,
        muted=stored.muted,
        next_up=(*table.next_up, *getattr(table.stage, "waiting", ())),
        latecomers=table.latecomers,
        barred=table.stage.barred if table.stage else (),
        version=version,
    )


def _stage(stage):
    match stage:
        case None:
            return None
        case state.Lobby():
            return snapshot.Lobby(
                stage.id, stage.host, stage.players, stage.hostless, stage.deals_at
            )
        case state.Game():
            return _game(stage)
        case state.Split():
            orders = tuple(f"/{order.verb.name.lower()}" for order in stage.orders)
            return snapshot.Split(stage.id, _parts(stage.parts), orders)
    raise TypeError(f"The model has no snapshot of {stage}")


def _game(game):
    return snapshot.Game(
        id=game.id,
        options=_options(game.options),
        host=game.host,
        seats=_seats(game.seats),
        dealt_in=_seats(game.dealt_in),
        round=_round(game.round),
        round_number=game.round_number,
        prompt=snapshot.Prompt(game.prompt.number, game.prompt.deadline, game.prompt.reprieves),
        awaited=game.awaited,
        chooser=game.chooser,
        choices=game.question.choices,
        halt=game.halt and game.halt.name,
    )


def _options(options):
    return snapshot.Options(
        limit=options.limit,
        timer=options.timer,
        ending=options.ending.value,
        rounds=options.rounds,
        reports=options.reports.value,
        sides=options.sides.value,
        draft=options.draft,
    )


def _seats(seats):
    return tuple(
        snapshot.Seat(seat.player, seat.presence.name, seat.pick, bool(seat.would_finish))
        for seat in seats
    )


def _round(round_):
    turns = tuple(snapshot.Turn(turn.cards, turn.choices) for turn in round_.turns)
    return snapshot.Round(round_.opening, round_.rows, round_.hands, turns)


def _finished_round(finished):
    return snapshot.FinishedRound(_round(finished.round), msgpack.encode(finished))


def _parts(parts):
    return tuple(snapshot.Part(part.players, part.is_over) for part in parts)


def _result(result):
    standings = (
        snapshot.Standing(each.player, each.left, each.kicked, each.was_away, each.forfeits)
        for each in result.standings
    )
    return snapshot.Result(result.game, tuple(standings))
