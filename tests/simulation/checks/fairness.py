"""Whether anyone lost a move or a seat unfairly, by the true time and by what really arrived.

It shares no code with the engine, and of the bot's own times it reads none.
"""

import math
import re
from collections import Counter

from tests.simulation.model.errand import running
from tests.simulation.model.promises import Violation

# The bot counts in whole seconds.
ROUNDING = 2
TIME_FOR_STANDINGS = 20
PATIENCE = 600
SHORTEST_ROUND_MISSED = 300
MISSES_UNTIL_AWAY = 2
MOST_REPRIEVES = 5

_UNSEATS = re.compile(r"/leave|taps leave|/kick|/forget|leaves the group")


class Fairness:
    def __init__(self, weather, cast, replay, table):
        self.weather, self.cast, self.replay, self._table = weather, cast, replay, table
        self.orders = ""
        """For a part of a split game: the commands that its wake-up may be passing on."""
        self.arrivals = {}
        """When each (person, game, prompt) first reached its chat."""
        self._game, self._presence = None, {}
        self._running_since = self._dealt_at = 0
        self._misses, self._away_since, self._card_missed = Counter(), {}, {}

    def on_question(self, person, question):
        self.arrivals.setdefault((person, *question), self.weather.clock())

    def on_write(self, game):
        """After `replay` has seen it. `game` is None if there is none."""
        was, presence = self._game, {}
        if game:
            presence = {seat.player: seat.presence for seat in game.seats if seat.player > 0}
        if was and (not game or game.id == was.id):
            for person, before in self._presence.items():
                after = "LEFT" if person in self.replay.left else presence.get(person)
                self._judge(person, before, after, is_paused=bool(game and game.halt))
        self._follow(was, game, presence)
        self._game, self._presence = game, presence

    def _follow(self, was, game, presence):
        now, tally = self.weather.clock(), self.weather.tally
        if not game:
            self._misses.clear()
            self._away_since.clear()
            return
        if not was or was.round_number != game.round_number:
            self._dealt_at = now
        is_retimed = was and was.options.timer != game.options.timer
        if not was or was.halt or was.prompt.number != game.prompt.number or is_retimed:
            self._running_since = now
        elif game.prompt.reprieves > was.prompt.reprieves:
            tally["fairness", "reprieves"] += 1
        elif game.halt and ("HERE", "CUT_OFF") in zip(
            self._presence.values(), presence.values(), strict=True
        ):
            tally["fairness", "stalls"] += 1

    def _judge(self, person, before, after, *, is_paused):
        name, errand = self.cast.names[person], running.get().errand
        if person in self.replay.moved or (after == "HERE" != before):
            self._misses[person] = 0
        has_blocked = person in self.cast.ever_unreachable and self.replay.is_blocked(person)
        steps_out = errand.what.startswith(name) and re.search("/auto|taps auto", errand.what)
        self.weather.tally["seen", "steps out"] += bool(steps_out and after == "AWAY" != before)
        if after == "LEFT" != before and not _UNSEATS.search(errand.what + self.orders):
            self._check_dropped(person)
        elif before == "HERE" and after != "LEFT" and not has_blocked and not steps_out:
            if kind := self.replay.played_for.get(person):
                self._check_timed_out(person, kind, after)
            elif after == "CUT_OFF" and not is_paused:
                raise Violation(f"Unfair: {name} was given up on, with no move to make")
            if after == "AWAY" and self._misses[person] < MISSES_UNTIL_AWAY:
                raise Violation(f"Unfair: {name} is away after {self._misses[person]} misses")
        if after == "AWAY":
            self._away_since.setdefault(person, self.weather.clock())
        else:
            self._away_since.pop(person, None)

    def _check_timed_out(self, person, kind, after):
        """`after` is None if the game has ended, and then it may have been a miss or not."""
        game, name, timer = self._game, self.cast.names[person], self._game.options.timer
        question, turn = (game.id, game.prompt.number), len(game.round.turns)
        # With the timer off it is the host who stops waiting, whenever they like.
        allowed = patience = 0
        if timer:
            follows_standings = kind == "pick" and game.round_number > 1 and not turn
            allowed, patience = timer + TIME_FOR_STANDINGS * follows_standings, max(PATIENCE, timer)
        elif "skip" not in running.get().errand.what + self.orders:
            raise Violation(f"Unfair: {name} was timed out with the timer off")
        arrived = self.arrivals.get((person, *question), math.inf)
        asked = max(arrived, self._running_since)
        had_time = self._has_passed(allowed, asked)
        was_waited_for = self._has_passed(patience, self._running_since)
        if after == "CUT_OFF" or (after is None and not had_time and was_waited_for):
            self.weather.tally["fairness", "cut-offs checked"] += 1
            if not was_waited_for:
                raise Violation(f"Unfair: {name} was given up on {self._ago(self._running_since)}")
        else:
            self.weather.tally["fairness", "misses checked"] += 1
            if not had_time:
                when = "that never came" if arrived == math.inf else self._ago(asked)
                raise Violation(f"Unfair: {name} missed a question {when}")
            # The row for a card that they did not pick is the same miss.
            this_turn = question if kind == "draft" else (game.id, game.round_number, turn)
            self._misses[person] += self._card_missed.get(person) != this_turn
            self._card_missed[person] = this_turn
        if timer and game.prompt.reprieves < MOST_REPRIEVES:
            self._check_no_move_waits(person, question, asked + allowed)

    def _check_no_move_waits(self, person, question, in_time):
        # A delivery that first fails after the bot has asked is more than it can know.
        known_at = running.get().saw_backlog_at or self.weather.clock()
        for errand, failed_at in self.weather.undelivered.items():
            is_theirs = errand.move and errand.move.player == person
            is_for_this = (errand.table, errand.question) == (self._table, question)
            is_known = failed_at < known_at
            if is_theirs and is_for_this and errand.since <= in_time and is_known:
                name = self.cast.names[person]
                raise Violation(f"Unfair: {name} was timed out while {errand.name} was waiting")

    def _check_dropped(self, person):
        name = self.cast.names[person]
        self.weather.tally["fairness", "seats lost to absence"] += 1
        away_since = self._away_since.get(person, math.inf)
        if not self.replay.round_ended or away_since > self._dealt_at:
            raise Violation(f"Unfair: {name} lost their seat without a whole round away")
        if not self._has_passed(SHORTEST_ROUND_MISSED, self._dealt_at):
            raise Violation(f"Unfair: {name} lost their seat {self._ago(self._dealt_at)}")

    def _has_passed(self, seconds, since):
        return self.weather.clock() - since + ROUNDING >= seconds

    def _ago(self, since):
        return f"after only {self.weather.clock() - since:.0f} s"
