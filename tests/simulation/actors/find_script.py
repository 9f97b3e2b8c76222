"""What strangers do who meet by /find. Their tables have no chat of their own."""

import asyncio

from tests.simulation.actors.table_script import TableScript
from tests.simulation.model.promises import Violation
from tests.simulation.model.snapshot import Game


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
    return audit.replay.stored.stage
