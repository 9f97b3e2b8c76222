"""A table through its door alone. No Telegram update is made."""

from itertools import count, product
from typing import get_args
from unittest.mock import AsyncMock

import pytest

from engine.computer.position import Level
from engine.options import Options
from engine.table import actions as do
from engine.table.actions import Actor, Begin, Join, Leave, Pick, Precondition, Stop, TakeRow
from engine.table.events import Phrase
from engine.table.refusals import Refusal, Why
from handlers.delivery.urgency import contact_with
from handlers.stored.league import members_of
from handlers.stored.once import RequestId
from handlers.stored.profile import PROFILES, Profile
from handlers.stored.stats import CAREERS
from handlers.stored.stored_table import TABLES, Chat, Maintenance, Panel
from handlers.tables.caller import THE_BOT, Caller, GroupChat
from handlers.tables.changes import operations as op
from handlers.tables.changes.operations import Visit
from handlers.tables.outcome import Refused
from handlers.tables.seats.visits import visit_tables
from handlers.tables.service import act, look, open_table
from handlers.venues import TableKey
from infra.faults import CallFailed, Fault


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
        return self.world.run(look(self.bot, self.key, Caller(id=viewer) if viewer else THE_BOT))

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
            Caller(RequestId(-7), is_bot=True),
            Stop(Actor(None, is_admin=True)),
            Precondition(game.id + 1),
            Why.STALE,
        ),
    ):
        with pytest.raises(Refused) as refused:
            club.act(caller, action, expects)
        assert refused.value.why is why
        assert refused.value.view.game == (game if caller.is_bot else None)
    assert club.act(THE_BOT, Stop(Actor(None, is_admin=True))).view.stage is None


def stored_at(club):
    return club.world.run(TABLES.fetch(club.bot, str(club.key)))


def test_nobody_acts_for_another_or_for_the_bot(club):
    ada, ben, _ = club.people
    club.deal()
    card, host, admin = club.look(ada.id).hand.cards[0], Actor(ada.id), Actor(ben.id, is_admin=True)
    forged = [
        *(kind(ada.id) for kind in (Join, Leave, do.Delegate, do.TakeHint, do.Arrive, do.Block)),
        *(kind(ada.id) for kind in (op.Watch, op.StopWatching, op.Decline, op.StopLooking)),
        *(kind(ada.id) for kind in (op.Erase, op.ConfirmLater, do.Reached)),
        *(kind(by) for by in (host, admin) for kind in (Begin, do.Skip, do.Pause, do.Resume, Stop)),
        *(kind(by, ben.id) for by in (host, admin) for kind in (do.Kick, do.HandOver)),
        Pick(ada.id, card),
        TakeRow(ada.id, 0),
        do.Wish(ada.id, (card,)),
        do.Say(ada.id, Phrase.OUCH),
        do.Gather(ada.id, Options()),
        do.Open(ben.id, Options()),
        do.SetOptions(host, {}),
        do.AddComputer(host, Level.EASY),
        do.Abandon(),
        op.TellResult(1, None),
        op.TellLobby(Maintenance(is_on=True)),
        do.Tick(),
        do.DealIn(1, Options(), (ben.id,), 0),
        do.HeardFromParts(0, {}),
        op.FollowLink(ada.id, 1),
        op.ReplaceLink(host),
        op.ShowOptions(host, Panel.FIRST),
        do.Return(ada.id),
        do.StepOut(ada.id),
        do.Finish(ada.id),
        op.Speak(ada.id, 1),
        op.Spoken(ada.id, 1),
        op.ShowLobby(Join(ada.id)),
        op.ShowLobby(asker=ada.id),
        op.Decline(ben.id, banned_by=host),
        op.OpenLobby(do.Open(ben.id, Options()), Chat(), 0, None, season_is_full=False),
        op.Alarm(stored_at(club).value.wakeup.token),
        op.OpenPage(ada.id, "a"),
        op.ClosePage(ada.id, "a"),
        op.Interrupt(),
        op.Relabel({}),
        op.SetLanguage("fr"),
        op.ChangeSeason(),
        op.MoveGroup(-1),
        op.LoseGroup(club.chat.id),
    ]
    assert set(map(type, forged)) == set(get_args(op.Operation)) - {Visit}
    before = stored_at(club)
    for action, in_group in product(forged, (False, True)):
        with pytest.raises(Refusal) as refusal:
            club.world.run(act(club.bot, club.key, club.caller(ben, in_group=in_group), action))
        assert refusal.value.why in (Why.NOT_PLAYING, Why.NOT_HOST), action
    assert stored_at(club) == before


def test_a_stranger_sees_nothing_of_a_table_by_any_call(world, club):
    dealt = [world.person(name) for name in "ABCD"]
    for person in dealt:
        person.says("/find")
    world.invited(dealt[0])
    dealt[0].says("/new easy")
    club.deal()
    keys = [club.key, *map(TableKey.parse, world.run(PROFILES.get(world.bot, dealt[0].id)).tables)]
    assert {key.venue.name for key in keys} == {"group", "public", "invitation", "alone"}
    cleo = club.people[2]
    for key in keys:
        assert world.run(look(world.bot, key, THE_BOT)).people
        claims = club.caller(cleo)._replace(is_admitted=True)
        views = [world.run(look(world.bot, key, claims))]
        for action in (
            Visit(),
            op.Watch(cleo.id),
            op.FollowLink(cleo.id, 1),
            do.Gather(cleo.id, Options()),
        ):
            with pytest.raises(Refused) as refused:
                world.run(act(world.bot, key, claims, action))
            views.append(refused.value.view)
        assert {(v.stage, len(v.people), v.chat, v.version) for v in views} == {
            (None, 0, Chat(), 0)
        }


def test_a_group_vouches_for_nobody_at_anothers_table(world, club):
    club.deal()
    elsewhere = club.caller(club.people[2])._replace(group=GroupChat(-5), is_admin=True)
    for call in (
        look(club.bot, club.key, elsewhere),
        act(club.bot, club.key, elsewhere, Stop(Actor(elsewhere.id, is_admin=True))),
        open_table(club.bot, club.key, elsewhere, {}),
    ):
        with pytest.raises(Refusal):
            world.run(call)
    assert club.look().game


def test_every_call_gives_the_callers_own_view_and_a_version(club):
    ada, ben, _ = club.people
    dealt = club.deal().view
    joined = club.act(club.caller(ben), Join(ben.id)).view
    assert joined.hand == club.look(ben.id).hand != dealt.hand
    picked = club.act(club.caller(ada), Pick(ada.id, dealt.hand.cards[0])).view
    assert 0 < dealt.version <= joined.version < picked.version == stored_at(club).version


def test_someone_who_has_blocked_the_bot_and_plays_on_at_a_page_is_back_once(
    world, club, monkeypatch
):
    ada, ben, _ = club.people
    club.deal()
    world.post(ben.block())
    monkeypatch.setattr(world.sockets, "send", AsyncMock())
    monkeypatch.setattr("handlers.tables.changes.pages.TIME_TO_CONFIRM", 1000)
    club.act(club.caller(ben), op.OpenPage(ben.id, "a"))
    for _ in range(3):
        for person in (ben, ada):
            club.act(club.caller(person), Pick(person.id, club.look(person.id).hand.cards[-1]))
        if chooser := club.look().game.chooser:
            club.act(club.caller(world.telegram.people[chooser]), TakeRow(chooser, 0))
    world.wait(30)
    told = " ".join(message.text for message in club.chat.bot_messages)
    assert club.look().game.turn == 4 and "(auto)" not in told
    assert (told.count("is away"), told.count("is back")) == (1, 1)


def test_a_question_that_a_page_has_confirmed_has_reached_its_player(world, club, monkeypatch):
    ben, send = club.people[1], world.bot.telegram.send

    async def flooded(to, *message):
        if to.chat == ben.id:
            raise CallFailed(Fault.FLOOD, retry_after=3000)
        return await send(to, *message)

    monkeypatch.setattr(world.bot.telegram, "send", flooded)
    club.deal()
    world.wait(60)
    assert contact_with(stored_at(club).value).unasked == {ben.id}
    seen = stored_at(club).value.outbox.last_number
    club.act(club.caller(ben)._replace(socket="a", seen=seen), Visit())
    stored = stored_at(club).value
    assert not contact_with(stored).unasked and stored.table.stage.prompt.deadline >= world.now + 90


def test_a_lobby_is_opened_only_from_where_its_table_is_played(world, club):
    alice, ada = world.person("Alice"), club.people[0]
    world.invited(alice)
    alice.says("/stop 1")
    (invited,) = map(TableKey.parse, world.run(PROFILES.get(world.bot, alice.id)).tables)
    club.deal()
    club.act(THE_BOT, Stop(Actor(None, is_admin=True)))
    for key, caller in (
        (invited, Caller()),
        (invited, club.caller(ada)),
        (TableKey(alice.id), club.caller(ada)),
        (TableKey.parse("p0"), club.caller(ada)),
        (club.key, club.caller(ada)),
        (club.key._replace(part=1), club.caller(ada, in_group=True)),
    ):
        with pytest.raises(Refusal):
            world.run(open_table(world.bot, key, caller, {}))
        assert world.run(look(world.bot, key, THE_BOT)).stage is None


def test_neither_a_borrowed_request_id_nor_an_id_of_nobody_gives_a_look(world, club):
    alice, cleo = world.person("Alice"), club.people[2]
    world.invited(alice)
    (key,) = map(TableKey.parse, world.run(PROFILES.get(world.bot, alice.id)).tables)
    used = RequestId(world.run(TABLES.get(world.bot, str(key))).updates[-1].numbers[-1])
    guess = act(world.bot, key, Caller(used, cleo.id), op.FollowLink(cleo.id, 5))
    assert not world.run(guess).view.people
    assert not world.run(look(world.bot, key, Caller(id=0))).people


def test_a_refused_stranger_leaves_no_trace_in_the_group(world, club):
    cleo = club.people[2]
    club.deal()
    with pytest.raises(Refused):
        club.act(club.caller(cleo), Join(cleo.id))
    assert cleo.id not in world.run(members_of(world.bot, club.chat.id))


def test_an_alarm_that_the_table_no_longer_names_makes_no_move(club):
    ada = club.people[0]
    view = club.deal().view
    move = Pick(ada.id, view.hand.cards[0]), Precondition(view.game.id, view.game.prompt)
    club.act(THE_BOT, op.Alarm(stored_at(club).value.wakeup.token + 1, [move]))
    assert club.look(ada.id).hand.pick is None
