"""The scripts of tables with no chat: friends who pass a link, and strangers who search."""

import asyncio
import re

from engine.table.state import Game, Lobby
from tests.simulation.actors.table_script import MOST_LOBBY_TRIES, TableScript
from tests.simulation.model.promises import Violation


class InviteScript(TableScript):
    @property
    def stage(self):
        self.audit = next((a for a in self._tables if a.replay.stored.table.last_id), None)
        return self.audit and super().stage

    @property
    def _tables(self):
        return [a for a in reversed(self.seed_script.audits.values()) if a.drawn_as is self.circle]

    async def _fill_lobby(self, opening):
        circle, cast = self.circle, self.cast
        for tries in range(MOST_LOBBY_TRIES):
            if isinstance(lobby := self.stage, Game):
                return
            if not isinstance(lobby, Lobby) and self.audit and opening == "/again":
                cast.presses(self.rng.choice(circle.people), "again", self.audit.circle.name)
            elif not isinstance(lobby, Lobby):
                circle.commands(circle.admin, f"/invite {circle.plan.options}")
            elif self._is_ready(lobby, tries):
                self._as_host(lobby, "begin")
            await asyncio.sleep(1 + 2 * tries)
            if self.rng.random() < 0.3:
                self.seed_script.stir(circle)

    def _take_seats(self, lobby):
        missing = [person for person in self.circle.people if person.id not in lobby.players]
        for person in missing:
            if person.id in self.audit.replay.stored.invited:
                self.cast.presses(person, "join", self.audit.circle.name)
            else:
                self._follows_link(person)
        computers = self.circle.plan.computers[sum(player < 0 for player in lobby.players) :]
        for level in computers:
            self._as_host(lobby, "bot", level)
        return bool(missing or computers)

    def _draw_watchers(self):
        for watcher in self.circle.watchers if self.stage else ():
            self._follows_link(watcher)
            self.cast.later(self.plan.pace + 1, self.circle.commands, watcher, "/watch")

    def _as_host(self, lobby, command, argument=""):
        host = self.cast.telegram.people[lobby.host]
        self.cast.presses(host, command, self.audit.circle.name, argument)

    def _follows_link(self, person):
        pattern = rf"start=(join_{self.audit.circle.name}-\w+)"
        if links := re.findall(pattern, " ".join(self.cast.links)):
            self.cast.says(person, f"/start {links[-1]}")


class FindScript(TableScript):
    async def play(self):
        for _ in range(self.circle.plan.games):
            for person in self.circle.people:
                wait = self.rng.choice((0, 0, 0, self.rng.uniform(0, 90)))
                self.cast.later(wait, self.circle.commands, person, "/find")
            await self._see_tables_through()

    async def _see_tables_through(self):
        until = self.weather.clock() + 95
        while self.weather.clock() < until or self._open_tables:
            if games := [a for a in self._open_tables if isinstance(_stage_of(a), Game)]:
                self.audit = games[0]
                await self._see_game_through()
            for audit in self._open_tables:
                audit.check_not_stuck()
            if self.weather.clock() > until + 30 * 86400:
                raise Violation("The search does not end")
            await asyncio.sleep(max(self.plan.pace, 3))
            if self.rng.random() < 0.3:
                self.seed_script.stir(self.circle)

    @property
    def _open_tables(self):
        return [a for name, a in self.seed_script.audits.items() if name[0] == "p" and _stage_of(a)]


def _stage_of(audit):
    return audit.replay.stored.table.stage
