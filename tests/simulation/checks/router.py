"""Which table's audit each write, call, message and frame belongs to."""

import re

from tests.simulation.checks import splits
from tests.simulation.checks.table_audit import TableAudit
from tests.simulation.model import english
from tests.simulation.model.buttons import buttons_for, table_of
from tests.simulation.model.errand import running
from tests.simulation.model.promises import Violation
from tests.simulation.model.snapshot import TABLE_CHAT, Game, Lobby
from tests.simulation.model.table_name import TableName


class Router:
    def __init__(self, weather, cast, erasure):
        self.weather, self.cast, self._erasure = weather, cast, erasure
        self.audits = {c.name: TableAudit(weather, c) for c in cast.circles if not c.has_no_chat}
        # The alias of someone who was erased has 16 digits.
        ids = "|".join(map(str, cast.names))
        self._ids = re.compile(rf"(?<![\d.])({ids}|45035996\d{{8}})(?!\d)")

    def _audit_of(self, name):
        """A table with no chat gets one when the bot first thinks of it."""
        if name in self.audits:
            return self.audits[name]
        key = TableName.parse(name)
        if key.code:
            place = "invite" if name[0] == "i" else "find"
            fitting = [circle for circle in self.cast.circles if circle.plan.place == place]
            meant = (circle for circle in fitting if circle.name == running.get().errand.table)
            circle = next(meant, fitting[0])
        elif key.part:
            circle = self.audits[str(key.whole)].circle
        else:
            return None
        audit = self.audits[name] = TableAudit(self.weather, circle.at(name))
        audit.drawn_as = circle
        return audit

    def _parts_of(self, audit):
        keys = ((other.circle.key, other) for other in self.audits.values())
        return {
            key.part: other for key, other in keys if key.part and key.whole == audit.circle.key
        }

    def _check_seated_once(self):
        public = (a.replay.stored.stage for n, a in self.audits.items() if n[0] == "p")
        seated = [
            p for stage in public if isinstance(stage, Lobby | Game) for p in stage.players if p > 0
        ]
        if len(seated) > len(set(seated)):
            raise Violation("Someone sits at two public tables")

    def on_read(self, name):
        if audit := self._audit_of(name):
            running.get().has_read.append(audit)

    def on_write(self, name, stored):
        audit = self.audits[name]
        before, whole = audit.replay.stored, self.audits[str(audit.circle.key.whole)]
        audit.fairness.orders = splits.orders_waiting(whole)
        audit.on_write(stored)
        if audit is whole:
            splits.check_whole(audit, before, self._parts_of(audit))
        else:
            splits.check_part(audit, before, whole)
        self._check_seated_once()

    def on_group_call(self, chat, topic, status):
        if audit := self._standing_in(chat, topic):
            audit.on_group_call(chat, status)

    def on_message(self, message, text):
        chat, invocation = message.chat.id, running.get()
        if chat < 0:
            audit = self._standing_in(chat, message.topic)
            if invocation.errand.what == "the bot is added":
                return
            meant = (*invocation.has_read[-1:], self.audits.get(invocation.errand.table))
            if audit is None or audit not in meant:
                raise Violation("A message strayed from its topic")
            chat, suspects = TABLE_CHAT, [audit, *self._parts_of(audit).values()]
        else:
            named = dict.fromkeys(filter(None, map(table_of, message.buttons)))
            suspects = [self.audits[name] for name in named] if len(named) == 1 else None
        if english.tables_offered(text):
            suspects = None  # It may begin by reading out a row of a table that it does not offer.
        else:
            for button in buttons_for(message, "pick", "take", "draft"):
                self.audits[table_of(button)].on_button(chat, button)
        for audit, outcome in self.on_text(chat, text, suspects):
            if message.edit_date is None:
                # A part's result is true of its whole too, but is owed to a player by the part.
                parts = () if chat == TABLE_CHAT else self._parts_of(audit).values()
                owing = (
                    p for p in parts if chat in p.listeners and outcome in p.listeners[chat].owed
                )
                for each in (audit, *owing):
                    each.on_told(chat, outcome)

    def on_push(self, socket, frame, encoded):
        person = socket.person
        if found := self._ids.search(encoded):
            raise Violation(f"A frame holds the id {found[0]}")
        if frame["kind"] == "view":
            self._erasure.on_view(person.id)
            self.audits[socket.table].pages.on_push(person, frame)
        elif "text" in frame:
            self.on_text(person.id, self.cast.in_english(frame["text"]))

    def on_shown(self, page, fresh_news):
        self.audits[page.table_name].pages.on_shown(page.person, page.view, fresh_news)

    def on_text(self, chat, text, suspects=None):
        """Returns each outcome in the text, with its table's audit.

        A private answer may be about any of the tables that its handler read, a paragraph each.
        """
        self._erasure.on_text(chat, text)
        suspects = suspects or list(dict.fromkeys(reversed(running.get().has_read)))
        suspects = suspects or [a for a in self.audits.values() if chat in a.listeners]
        parts = text.split("\n\n") if len(suspects) > 1 else [text]
        return [told for part in parts if suspects for told in _true_at_one(suspects, chat, part)]

    def _standing_in(self, chat, topic):
        for audit in self.audits.values():
            circle = audit.circle
            if (
                circle.group
                and chat in (circle.key.home, circle.group.id)
                and topic == circle.key.topic
            ):
                return audit
        return None


def _true_at_one(audits, chat, text):
    objections = []
    for audit in audits:
        try:
            return [(audit, outcome) for outcome in audit.on_text(chat, text)]
        except Violation as objection:
            objections.append(objection)
    raise objections[0]
