"""Games that begin under `sixtakes run`, end on Lambda, and come back."""

import asyncio
from contextlib import closing

from handlers.stored.profile import PROFILES
from handlers.stored.stats import CAREERS
from infra.inbox import Inbox
from infra.sqlite import SqliteStore
from tests.processes.hosts import OnLambda, Polling
from tests.processes.party import Party, side_by_side, until


def test_an_imported_game_gets_its_timer_with_no_update_to_prompt_it(tmp_path, moto_environment):
    with (
        Polling(tmp_path) as home,
        OnLambda(tmp_path, moto_environment, processes=1, telegram=home.telegram) as cloud,
    ):
        party = Party(home, 2)
        side_by_side([home], party.begin("rounds=1 timer=8 board=text"))
        home.command("admin", "tables")
        home.kill()
        home.command("export", "out")
        heard = len(party.people[0].chat.bot_messages)
        cloud.command("import", "out")
        side_by_side([cloud], until(lambda: len(party.people[0].chat.bot_messages) > heard))
    assert "ERROR" not in home.log + cloud.log and home.log.count("A game has begun") == 1


def test_a_busy_bot_moves_to_dynamodb_and_back_by_the_manuals_steps_and_loses_nothing(
    tmp_path, moto_environment
):
    with (
        Polling(tmp_path) as home,
        OnLambda(tmp_path, moto_environment, processes=2, telegram=home.telegram) as cloud,
    ):
        telegram, parties = home.telegram, [Party(home, 2), Party(home, 3)]
        side_by_side([home], *(p.begin("rounds=3 timer=off board=text") for p in parties))
        cloud.take_webhook()
        leavers, listeners = [], []

        def step(host, *words):
            """With a setting and an erasure sent as it begins, and a move by everyone during it."""
            leaver, listener = telegram.person("Leaver"), telegram.person("Listener")
            leavers.append(leaver)
            listeners.append(listener)
            for person, text in (
                (leaver, "/reader"),
                (leaver, "/forget yes"),
                (listener, "/reader"),
            ):
                telegram.enqueue(person.say(text))
            for number, _ in enumerate(host.commanding(*words)):
                for party in parties if number in (0, 30) else ():
                    for person in party.people:
                        telegram.enqueue(party.answer(person))
                yield

        def turns_pass():
            told = [len(party.heard(party.people[0], "turn")) for party in parties]
            for party, before in zip(parties, told, strict=True):
                yield from party.play(
                    stop=lambda p=party, n=before: len(p.heard(p.people[0], "turn")) > n + 1
                )

        def there_and_back():
            # These two are what `make deploy CLOSED=1` does, once the stack is up.
            yield from step(cloud, "admin", "close")
            yield from step(cloud, "setup", "--url", "https://example.com/bot")
            home.kill()
            yield from step(home, "export", "out")
            yield from step(cloud, "import", "out", "--force")
            yield from turns_pass()
            yield from step(cloud, "admin", "close")
            yield from step(cloud, "export", "back")
            yield from step(home, "import", "back", "--force")
            home.start("--force")
            yield from turns_pass()

        side_by_side([cloud], there_and_back())
        side_by_side([home], *(party.play() for party in parties))
        side_by_side([home], until(lambda: not telegram.account.pending))
        for party in parties:
            assert len(party.picks) == 27 * len(party.people) and len(party.check_story()) == 30
        with closing(SqliteStore(tmp_path / "games.sqlite")) as store:
            side_by_side([home], until(lambda: not Inbox(store).unfinished()))

            def stored(kind, person):
                return asyncio.run(kind.peek(store, person.id)).value

            assert [stored(PROFILES, person).reader for person in listeners] == [True] * 7
            assert [stored(PROFILES, person).reader for person in leavers] == [False] * 7
            assert sum(item.key.sk == "erasure" for item in store.scan()) == 7
            players = [person for party in parties for person in party.people]
            side_by_side(
                [home], until(lambda: all(stored(CAREERS, p).stats.games for p in players))
            )
            assert {stored(CAREERS, person).stats.games for person in players} == {1}
    assert "ERROR" not in cloud.log
