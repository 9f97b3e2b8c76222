"""A table through its three calls alone. No Telegram update is made."""

from itertools import count

import pytest

from engine.table.actions import Actor, Begin, Join, Pick, Precondition, Stop, TakeRow
from engine.table.refusals import Why
from handlers.stored.once import RequestId
from handlers.stored.profile import Profile
from handlers.stored.stats import CAREERS
from handlers.tables.caller import Caller, GroupChat
from handlers.tables.changes.operations import Visit
from handlers.tables.outcome import Refused
from handlers.tables.seats.visits import visit_tables
from handlers.tables.service import act, look, open_table
from handlers.venues import TableKey


class Club:
    def __init__(self, world):
        self.world, self.bot, self._ids = world, world.bot, count(1)
        self.people = [world.telegram.person(name) for name in ("Ada", "Ben", "Cleo")]
        self.chat = world.telegram.group("Club", *self.people)
        self.chat.bot_status, self.key = "member", TableKey(self.chat.id)
        for person in self.people:
            person.chat.started = True
            world.run(visit_tables(self.bot, self.caller(person)._replace(profile=Profile())))

    def caller(self, person, *, in_group=False):
        group = GroupChat(self.chat.id, "Club") if in_group else None
        return Caller(RequestId(next(self._ids)), person.id, person.name, group=group)

    def act(self, caller, action, expects=None):
        self.world.wait(3)
        return self.world.run(act(self.bot, self.key, caller, action, expects))

    def look(self, viewer=None):
        return self.world.run(look(self.bot, self.key, viewer))

    def deal(self):
        ada, ben, _ = self.people
        self.world.run(
            open_table(self.bot, self.key, self.caller(ada, in_group=True), {"limit": 20})
        )
        self.act(self.caller(ben, in_group=True), Join(ben.id))
        return self.act(self.caller(ada), Begin(Actor(ada.id)))


@pytest.fixture
def club(world):
    return Club(world)


def test_a_whole_game(world, club):
    club.deal()
    while game := club.look().game:
        player = world.telegram.people[game.awaited[0]]
        move = (
            TakeRow(player.id, 0)
            if game.chooser
            else Pick(player.id, club.look(player.id).hand.cards[0])
        )
        assert club.act(club.caller(player), move, Precondition(game.id, game.prompt)).took_effect
    world.wait(60)
    winner, loser = club.look().result.standings
    assert winner.total <= loser.total and loser.total >= 20
    assert f"{world.telegram.people[winner.player].name} wins" in club.chat.bot_messages[-1].text
    assert world.run(CAREERS.get(world.bot, winner.player)).stats.wins == 1


def test_a_hand_is_shown_only_to_its_holder_and_never_in_the_group(club):
    ada, _, cleo = club.people
    assert club.deal().view.hand == club.look(ada.id).hand is not None
    assert club.act(club.caller(ada, in_group=True), Visit()).view.hand is None
    assert club.look().hand is club.look(cleo.id).hand is None


def test_a_repeated_call_changes_nothing(club):
    ada = club.people[0]
    first, second, *_ = club.deal().view.hand.cards
    repeated = club.caller(ada)
    club.act(repeated, Pick(ada.id, first))
    club.act(club.caller(ada), Pick(ada.id, second))
    outcome = club.act(repeated, Pick(ada.id, first))
    assert outcome.took_effect and outcome.view.hand.pick == second


def test_a_stranger_is_refused_and_the_bot_itself_is_not(club):
    cleo = club.people[2]
    game = club.deal().view.game
    for caller, action, expects, why in (
        (club.caller(cleo), Join(cleo.id), None, Why.NOT_PLAYING),
        (
            Caller(RequestId(-7)),
            Stop(Actor(None, is_admin=True)),
            Precondition(game.id + 1),
            Why.STALE,
        ),
    ):
        with pytest.raises(Refused) as refused:
            club.act(caller, action, expects)
        assert refused.value.why is why and refused.value.view.game == game
    assert club.act(Caller(RequestId(-8)), Stop(Actor(None, is_admin=True))).view.stage is None
