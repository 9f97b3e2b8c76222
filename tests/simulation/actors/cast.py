"""The people, and how they play when nothing unusual is going on."""

import asyncio
import re
from contextvars import Context

from tests.simulation.actors.visitors import Visitors
from tests.simulation.model import english
from tests.simulation.model.buttons import buttons_for, question_of, table_of
from tests.simulation.model.errand import Move, running

NAMES = ("Ada", "Ben", "Cleo", "Dev", "Eve", "Finn", "Gus", "Hana", "Ivo", "Jo")
_ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


class Cast:
    def __init__(self, plan, weather, telegram, in_english):
        self.plan, self.weather, self.telegram = plan, weather, telegram
        self.rng, self.in_english = weather.rng, in_english
        self.post = None
        """Hands updates to the bot."""
        self.people = list(map(telegram.person, NAMES, plan.languages))
        self.names = {person.id: person.name for person in self.people}
        self.shy = self.rng.choice(self.people)
        """The only one who may ask to be forgotten."""
        self.circles = []
        self.asleep, self.forgotten, self.ever_unreachable = set(), set(), set()
        self._typists = {person.id for person in self.people if self.rng.random() < 0.3}
        self.tappers = {}
        self.links = []
        """To tables by invitation, as their hosts were given them."""
        self._prompts = {}
        self.visitors = Visitors(self)

    def later(self, seconds, act, *arguments):
        return asyncio.get_running_loop().call_later(seconds, act, *arguments, context=Context())

    def can_write(self, person):
        return not (person.chat.blocked or person.chat.deactivated)

    def plays_alone(self, person):
        return any(circle.key.home == person.id for circle in self.circles)

    def says(self, person, text, **meaning):
        if self.can_write(person):
            self.post(person.say(text), f"{person.name} says {text}", **meaning)

    def taps(self, person, message, button):
        private = message.chat is person.chat
        if person.chat.deactivated or (private and person.chat.blocked):
            return
        updates = person.tap(message, button)
        self.tappers[person.last_tap.id] = person.id
        if not self.plan.thorough:
            # The bot never reads a tapped message's keyboard, and it is slow to parse.
            updates[0]["callback_query"]["message"].pop("reply_markup", None)
        what = f"{person.name} taps {button['callback_data']}"
        self.post(updates, what, **_meaning(person, button))

    def presses(self, person, command, table, argument=""):
        """A button of their private chat that is somewhere further up."""
        if person.chat.bot_messages:
            button = {"text": "", "callback_data": f"{command}:{table}:::{argument}"}
            self.taps(person, person.chat.bot_messages[-1], button)

    def on_message(self, message, text):
        """Whoever is asked something answers in a while, unless a newer question comes first."""
        self.links += re.findall(r"\?start=join_i\S+", message.text)
        if message.edit_date is None:
            self.visitors.on_message(message)
        if message.chat.id < 0 or message.edit_date is not None:
            return
        person, pace = self.telegram.people[message.chat.id], self.plan.pace
        if choices := english.tables_offered(text):
            self.weather.tally["seen", "questions of which table"] += 1
            meant = running.get().errand.table
            self.later(self.rng.uniform(0, pace), self._name_table, person, message, choices, meant)
        elif english.offers_to_undo(text) and self.rng.random() < 0.8:
            return
        elif english.says_alone(text) and self.rng.random() < 0.8:
            answer = self.rng.choice(message.buttons)
            self.later(self.rng.uniform(0, 2 * pace), self.taps, person, message, answer)
        elif (
            asks := buttons_for(message, "pick", "take", "draft", "back")
        ) and not english.acknowledged(text):
            table = table_of(asks[0])
            self._prompts[person.id, table] = message
            # Often on the same beat as everyone else, so that their moves race.
            now = self.weather.clock()
            wait = pace - now % pace if self.rng.random() < 0.5 else self.rng.uniform(0, 2 * pace)
            self.later(wait, self._answer, person, message, table)

    def _answer(self, person, message, table):
        if person.id in self.asleep or self._prompts[person.id, table] is not message:
            return
        button = self.moves(person, message)
        if button and not self.weather.calm:
            if self.rng.random() < 0.08:
                self.later(self.rng.uniform(0, self.plan.pace), self.moves, person, message)
            if self.rng.random() < 0.04:
                self.later(self.rng.uniform(0, 0.3), self.taps, person, message, button)

    def _name_table(self, person, message, choices, meant):
        if not message.buttons:  # A wish list does no harm at any of their drafts.
            self.says(person, self.rng.choice(choices), table=meant)
            return
        for typed, button in zip(choices, message.buttons, strict=True):
            if table_of(button) == meant and self.rng.random() < 0.3:
                self.taps(person, message, button)
            elif table_of(button) == meant:
                self.says(person, typed, **_meaning(person, button))

    def moves(self, person, message):
        if not (buttons := buttons_for(message, "pick", "take", "draft", "back")):
            return None
        button = self.rng.choice(buttons)
        command, *_, number = button["callback_data"].split(":")
        if command == "draft" and self.rng.random() < 0.6:
            wishes = " ".join(button["text"] for button in self.rng.sample(buttons, 4))
            self.says(person, self.rng.choice((wishes, wishes, "/auto")), table=table_of(button))
        elif person.id in self._typists and command in ("pick", "take"):
            if person.user["language_code"] == "ar":
                number = number.translate(_ARABIC_DIGITS)
            text = number if command == "pick" else f"take {number}"
            self.says(person, text, **_meaning(person, button))
        else:
            self.taps(person, message, button)
        return button


def _meaning(person, button):
    command, table, *_, number = button["callback_data"].split(":")
    if command not in ("pick", "play", "take"):
        return {"table": table}
    move = Move("take" if command == "take" else "pick", person.id, int(number))
    return {"table": table, "move": move, "question": question_of(button)}
