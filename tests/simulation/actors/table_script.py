"""What people do at one table: its lobbies, its games, and its falling silent."""

import asyncio

from tests.simulation.actors.mischief import comes_back, comes_late
from tests.simulation.model.buttons import buttons_for, table_of
from tests.simulation.model.promises import TELLING_GRACE, Violation
from tests.simulation.model.snapshot import Game, Lobby, Split
from tests.simulation.plan import DAY

MOST_LOBBY_TRIES = 12
MOST_GLANCES = 5000
# Spare wake-ups and one chain of retries. A chat that never answers is tried for a day.
LAST_WAKEUPS, LAST_WAKEUPS_IF_LOST = 30, 300


class TableScript:
    """It looks at the stored table to decide what people do next, but judges nothing by it."""

    def __init__(self, seed_script, circle, audit=None):
        self.seed_script, self.audit, self.circle = seed_script, audit, circle
        self.plan, self.cast, self.cloud = seed_script.plan, seed_script.cast, seed_script.cloud
        self.weather, self.rng = seed_script.weather, seed_script.rng

    @property
    def stage(self):
        return self.audit.replay.stored.stage

    async def play(self):
        plan = self.circle.plan
        for number in range(plan.games):
            await self._fill_lobby("/again" if number else f"/new {plan.options}")
            self._draw_watchers()
            await self._see_game_through()

    def _draw_watchers(self):
        if self.rng.random() < 0.5:  # Left to chance, a latecomer would seldom be in time.
            comes_late(self.circle, None)
        for watcher in self.circle.watchers:
            self.circle.commands(watcher, "/watch 1" if isinstance(self.stage, Split) else "/watch")

    async def _fill_lobby(self, opening):
        circle = self.circle
        for tries in range(MOST_LOBBY_TRIES):
            if isinstance(lobby := self.stage, Game | Split) or circle.group_is_lost:
                return
            if not isinstance(lobby, Lobby):
                circle.commands(circle.people[0], opening)
            elif self._is_ready(lobby, tries):
                circle.commands(circle.admin, "/begin")
            await asyncio.sleep(1 + 2 * tries)
            if self.rng.random() < 0.3:
                self.seed_script.stir(self.circle)

    def _is_ready(self, lobby, tries):
        has_waited = not self._take_seats(lobby) or tries > MOST_LOBBY_TRIES // 2
        return has_waited and not lobby.deals_at

    def _take_seats(self, lobby):
        """Whether anyone was still missing."""
        cast, circle = self.cast, self.circle
        missing = [person for person in circle.people if person.id not in lobby.players]
        joins = [
            (message, button)
            for message in circle.chat_of(circle.admin).bot_messages
            for button in buttons_for(message, "join")
            if table_of(button) == circle.name
        ]
        for person in missing:
            if person.id in self.audit.replay.stored.expected:
                cast.says(person, f"/start join_{circle.name}")
            elif (
                joins
                and circle.group
                and person.id in circle.group.members
                and self.rng.random() < 0.7
            ):
                cast.taps(person, *joins[-1])
            else:
                circle.commands(person, "/join")
        computers = circle.plan.computers[sum(player < 0 for player in lobby.players) :]
        for level in computers:
            circle.commands(circle.admin, f"/bot {level}")
        return bool(missing or computers)

    async def _see_split_through(self):
        for _ in range(MOST_GLANCES):
            if not isinstance(self.stage, Split):
                return
            audits = self.seed_script.audits.values()
            parts = (a for a in audits if a.drawn_as is self.circle and a.circle.key.part)
            await asyncio.gather(
                *(TableScript(self.seed_script, self.circle, a)._see_game_through() for a in parts)
            )
            await asyncio.sleep(1)
            self.audit.check_not_stuck()
        raise Violation("The split game does not end")

    async def _see_game_through(self):
        await self._see_split_through()
        pace = self.plan.pace
        for _ in range(MOST_GLANCES):
            if not isinstance(game := self.stage, Game):
                return
            idle = self.weather.clock() - self.audit.replay.changed_at
            if idle > 8 * DAY:
                raise Violation("An idle game has not expired")
            # People never prod a game that is running on a timer: it must move by itself. In the
            # calm they wait with the others too, until the bot has had all the time it may take.
            quiet = min(idle, self.weather.clock() - self.weather.clear_at)
            impatient = quiet > TELLING_GRACE if self.weather.calm else idle > 30 + 3 * pace
            if impatient and (game.halt or not game.options.timer):
                self._prod(game)
            await asyncio.sleep(max(pace, 1, idle / 3))
            self.audit.check_not_stuck()
            self.seed_script.stir(self.circle)
        raise Violation("The game does not end")

    def _prod(self, game):
        if self.plan.walk_away and self.weather.calm:
            return
        for person in self.audit.circle.people:
            comes_back(self.circle, person)
        command = "resume" if game.halt else "skip"
        if not self.circle.has_no_chat:
            self.circle.commands(self.circle.admin, f"/{command}")
        elif game.host in self.cast.names:
            self.cast.presses(self.cast.telegram.people[game.host], command, self.audit.circle.name)

    async def fall_silent(self):
        """A late update may yet open a lobby or begin a game. Those too must come to an end."""
        weather, replay, cloud, name = (
            self.weather,
            self.audit.replay,
            self.cloud,
            self.audit.circle.name,
        )
        most = LAST_WAKEUPS_IF_LOST if self.circle.group_is_lost else LAST_WAKEUPS
        woken_when_dead, was_open = cloud.woken[name], None
        while pending := cloud.updates | cloud.wakeups[name]:
            was_open = was_open or self.stage
            await self._see_game_through()
            if was_open or self.stage:
                woken_when_dead = cloud.woken[name]
            if self.stage and weather.clock() > replay.changed_at + 8 * DAY:
                raise Violation("An idle lobby has not expired")
            if cloud.woken[name] > woken_when_dead + most:
                raise Violation("A dead table keeps waking up")
            was_open = self.stage  # Its whole game may be played during this wait.
            await asyncio.wait(pending)
        if self.stage:
            raise Violation("The table is stuck: it is open, and no wake-up is queued")
