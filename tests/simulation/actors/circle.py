"""Those who play at one table, and the chat where it stands."""

from copy import copy

from tests.simulation.model.table_name import TableName


class Circle:
    def __init__(self, cast, plan):
        self.cast, self.plan = cast, plan
        self.people = [cast.people[index] for index in plan.people]
        self.watchers = [cast.people[index] for index in plan.watchers]
        self.admin, self._group = self.people[0], None
        self.key = TableName(self.admin.id)
        self.group_is_lost = False
        self.has_no_chat = plan.place in ("invite", "find")
        """Then its tables are known only once the bot has made them."""
        if self.has_no_chat:
            self.key = TableName(0, code=f"{plan.place} {len(cast.circles) + 1}")
        elif plan.place != "solo":
            self._find_group()
        self.name = str(self.key)

    def at(self, name):
        """The same people, at one of their tables that has no chat."""
        circle = copy(self)
        circle.key, circle.name, circle._group = TableName.parse(name), name, None
        return circle

    def _find_group(self):
        telegram, plan, number = self.cast.telegram, self.plan, len(self.cast.circles) + 1
        if plan.place == "next topic":
            neighbour = self.cast.circles[-1]
            self.admin, self._group = neighbour.admin, neighbour.group
            self._group.members.update(person.id for person in self.people)
        else:
            # She runs the group, and does not play. The bot takes its language from her.
            self.admin = telegram.person("Olga", plan.language)
            title = f"Club {number}"
            self._group = telegram.group(title, self.admin, *self.people, kind=plan.place)
        self._group.members.update(person.id for person in self.watchers)
        if self._group.kind == "forum":
            self.admin.open_topic(self._group, f"Cards {number}")
        self.key = TableName(self._group.id, max(self._group.topics, default=None))

    @property
    def group(self):
        return self._group and (self._group.migrated_to or self._group)

    def chat_of(self, person):
        """Where they see the lobby."""
        return self.group or person.chat

    def commands(self, person, text):
        """At the table: in its group and topic, or privately if it has none."""
        cast = self.cast
        if not self.group:
            cast.says(person, text, table=self.name)
        elif self._can_reach_table(person):
            command, _, argument = text.partition(" ")
            named = f"{command}@{cast.telegram.username} {argument}"
            updates = person.say(named, self.group, topic=self.key.topic)
            cast.post(updates, f"{person.name} says {text} at {self.name}", table=self.name)

    def _can_reach_table(self, person):
        exists = self.key.topic in (None, *self.group.topics)
        return exists and person.id in self.group.members and not person.chat.deactivated
