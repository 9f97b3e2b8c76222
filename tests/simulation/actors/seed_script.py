"""The course of one seed: at each table a game or two in a storm, then calm, and silence."""

import asyncio

from tests.simulation.actors.find_script import FindScript
from tests.simulation.actors.invite_script import InviteScript
from tests.simulation.actors.mischief import make_mischief
from tests.simulation.actors.page_mischief import make_page_mischief
from tests.simulation.actors.table_script import TableScript

JUMPS = (10, 120, 3600, -10, -120, -3600)


class SeedScript:
    def __init__(self, cast, cloud, audits):
        self.plan, self.cast, self.cloud = cast.plan, cast, cloud
        self.weather, self.rng = cast.weather, cast.rng
        self.audits = audits
        kinds = {"invite": InviteScript, "find": FindScript}
        self._scripts = [
            kinds.get(circle.plan.place, TableScript)(self, circle, audits.get(circle.name))
            for circle in cast.circles
        ]
        self._storm_left = self.plan.storm * len(self._scripts)

    async def run(self):
        weather, cloud = self.weather, self.cloud
        await self._gather()
        await asyncio.gather(*(script.play() for script in self._scripts))
        self._calm_down()
        await asyncio.sleep(max(weather.clear_at - weather.clock(), 1))
        # What is said for the sake of one table is a sign of life at the others.
        while True:
            tables = [TableScript(self, audit.drawn_as, audit) for audit in self.audits.values()]
            await asyncio.gather(*(script.fall_silent() for script in tables))
            if cloud.updates:
                await asyncio.wait(cloud.updates)
            if self.cast.visitors.open_pages:
                await asyncio.sleep(10)
                for audit in self.audits.values():
                    audit.pages.check_not_stuck()
            elif not cloud.updates and not any(cloud.wakeups.values()):
                return

    async def _gather(self):
        cast = self.cast
        for circle in cast.circles:
            if circle.group and not circle.group.has_bot:
                cast.post(circle.admin.add_bot(circle.group), "the bot is added")
        greetings = {}
        for person in cast.people:
            if not cast.plays_alone(person) and self.rng.random() < 0.2:
                cast.ever_unreachable.add(person.id)  # They have never started the bot.
            else:
                earlier = set(self.cloud.updates)
                cast.says(person, "/reader on" if self.rng.random() < 0.2 else "/start")
                greetings[person.id] = self.cloud.updates - earlier
        await asyncio.sleep(1)
        # Until their first message is handled, the bot cannot know that they have started it.
        cast.ever_unreachable.update(
            person for person, tasks in greetings.items() if not any(t.done() for t in tasks)
        )
        for circle in cast.circles:
            if circle.plan.season:
                circle.commands(circle.admin, "/season start")
                await asyncio.wait(self.cloud.updates)

    def stir(self, circle):
        self._storm_left -= 1
        if self._storm_left < 0 or self.weather.calm:
            self._calm_down()
            return
        if self.rng.random() < self.plan.mischief:
            make_mischief(circle)
        if self.plan.page_share and self.rng.random() < self.plan.page_mischief:
            make_page_mischief(circle)
        if self.rng.random() < self.plan.jumps:
            self.cast.later(self.rng.random(), self.weather.set_clock, self.rng.choice(JUMPS))

    def _calm_down(self):
        if not self.weather.calm:
            self.weather.calm = True
            self.weather.note("The faults stop")
            if self.plan.walk_away:
                self.cast.asleep.update(self.cast.names)
