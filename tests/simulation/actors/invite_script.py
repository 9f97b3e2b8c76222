"""What friends do who meet by the link from /invite. Their table has no chat of its own."""

import asyncio
import re

from tests.simulation.actors.table_script import MOST_LOBBY_TRIES, TableScript
from tests.simulation.model.snapshot import Game, Lobby


class InviteScript(TableScript):
    @property
    def stage(self):
        self.audit = next((a for a in self._tables if a.replay.stored.last_id), None)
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
