"""How the bot speaks to one chat: its language, its direction, and its words for the players.

Texts are Telegram's HTML. Whatever a user wrote enters them only through the methods that escape
it: `name`, `mention`, `quote` and `as_text`, or for the operator's words `verbatim`.
"""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Self

from engine.computer.position import Level
from engine.players import PlayerId, is_person, number_of
from handlers.languages import ENGLISH, catalogue, name_in_english
from handlers.messages.speech.direction import has_right_to_left, in_order, isolated
from handlers.messages.speech.names import clean_name, inert, labels_of, told_apart, without_emoji
from handlers.stored.stored_table import Person

_WORD_OUTSIDE_BRACES = re.compile(r"[A-Za-z](?!\w*})")
_BARE_COMMAND = re.compile(r"(?<![^\s(])/[a-z]+(?![a-z@])")


@dataclass(frozen=True)
class Voice:
    bot_name: str
    language: str = ENGLISH
    people: Mapping[PlayerId, Person] = field(default_factory=dict)
    listener: PlayerId | None = None
    """The one player who is called "you"."""
    reader: bool = False
    in_group: bool = False
    brief: bool = False
    pictures: bool = True

    @classmethod
    def for_person(
        cls,
        bot_name: str,
        people: Mapping[PlayerId, Person],
        player: PlayerId,
        otherwise: str = ENGLISH,
    ) -> Self:
        person = people.get(player, Person(language=otherwise))
        return cls(
            bot_name,
            person.language,
            people,
            player,
            person.reader,
            brief=person.brief,
            pictures=person.pictures,
        )

    @classmethod
    def for_group(cls, bot_name: str, people: Mapping[PlayerId, Person], language: str) -> Self:
        return cls(bot_name, language, people, in_group=True)

    def t(self, text: str, /, **values: object) -> str:
        found = catalogue(self.language).gettext(text)
        return self._kept_whole(found, text).format(**values)

    def n(self, singular: str, plural: str, n: int, /, **values: object) -> str:
        found = catalogue(self.language).ngettext(singular, plural, n)
        return self._kept_whole(found, singular, plural).format(n=n, **values)

    def _kept_whole(self, found: str, *english: str) -> str:
        """An English sentence that stands in for a missing one would be laid out from the right."""
        is_english = found in english and " " in found and "|" not in found
        if is_english and self.right_to_left and _WORD_OUTSIDE_BRACES.search(found):
            return isolated(found)
        return found

    @cached_property
    def right_to_left(self) -> bool:
        # Translators: "rtl" if your language is written from right to left.
        return self.t("ltr") == "rtl"

    @property
    def is_novice(self) -> bool:
        return self.people.get(self.listener or 0, Person()).novice

    @property
    def language_name(self) -> str:
        # Translators: the name of your own language, in that language.
        name = self.t("English")
        return name_in_english(self.language) if name == "English" else name

    def finish(self, *texts: str) -> str:
        """Join the paragraphs into the text that is sent, with every line in reading order."""
        text = paragraphs(*texts)
        if self.in_group:
            # With privacy mode on, a command reaches the bot for sure only if it is named.
            text = _BARE_COMMAND.sub(rf"\g<0>@{self.bot_name}", text)
        return in_order(text, right_to_left=self.right_to_left)

    def quote(self, text: str) -> str:
        """Empty if nothing of it can be shown."""
        text = self.legible(text)
        return self._isolated(inert(text)) if text else ""

    def as_text(self, text: str) -> str:
        """A user's words, whole, with no link or command in them."""
        return self._isolated(inert(text))

    def quote_name(self, name: str) -> str:
        return self.quote(name) or self.t("Player")

    def quote_title(self, title: str) -> str:
        return self.quote(title) or self.t("Your group")

    def verbatim(self, text: str) -> str:
        """Words that are not in this language, such as the operator's: whole, with their links."""
        return self._isolated(html.escape(text, quote=False)) if text else ""

    def legible(self, text: str) -> str:
        """A user's text as this chat gets it. Not HTML: for a button's label."""
        return clean_name(without_emoji(text) if self.reader else text, longest=40, most_bytes=80)

    def labels(self, names: Mapping[int, str]) -> dict[int, str]:
        """For a list of people who share no table. Not HTML."""
        legible = {key: self.legible(name) or self.t("Player") for key, name in names.items()}
        return told_apart(legible, reserved=set())

    @property
    def sees_pictures(self) -> bool:
        return self.pictures and not self.reader

    def name(self, player: PlayerId) -> str:
        # Translators: stands in a list or before a colon, in place of the reader's own name.
        return self.t("you") if player == self.listener else self.third_person(player)

    def opening_name(self, player: PlayerId) -> str:
        """For the start of a line."""
        return self.name(player).capitalize() if player == self.listener else self.name(player)

    def third_person(self, player: PlayerId) -> str:
        if player not in self._written:
            self._written[player] = self._isolated(inert(self.plain_name(player)))
        return self._written[player]

    def mention(self, player: PlayerId) -> str:
        if not self.in_group or player not in self.people:
            return self.name(player)
        return self._isolated(
            f'<a href="tg://user?id={player}">{inert(self.plain_name(player))}</a>'
        )

    def plain_name(self, player: PlayerId) -> str:
        """Not HTML: for a button's label, or to match what someone typed."""
        if is_person(player):
            return self._names.get(player) or self.t("A former player")
        return self._computers[(number_of(player) - 1) % len(self._computers)]

    def names(self, players: Iterable[PlayerId]) -> str:
        return self.series(map(self.name, players))

    def series(self, items: Iterable[object]) -> str:
        # Translators: separates the items of a list. Without it, numbers are read aloud as one.
        return self.t(", ").join(map(str, items))

    def labelled(self, label: str, value: object) -> str:
        # Translators: only for your language's punctuation.
        return self.t("{label}: {value}", label=label, value=value)

    def decimal(self, tenths: int) -> str:
        whole, tenth = divmod(tenths, 10)
        # Translators: a number such as 8.5. Give it your decimal mark.
        return self.t("{whole}.{tenth}", whole=whole, tenth=tenth) if tenth else str(whole)

    def ducks(self, count: int) -> str:
        # Translators: stands alone, in brackets or after a colon, never inside a sentence.
        return self.n("{n} duck", "{n} ducks", count)

    def cards(self, count: int) -> str:
        # Translators: stands alone, in brackets or after a colon, never inside a sentence.
        return self.n("{n} card", "{n} cards", count)

    def rounds(self, count: int) -> str:
        # Translators: stands alone, in brackets or after a colon, never inside a sentence.
        return self.n("{n} round", "{n} rounds", count)

    def duration(self, seconds: int, *, exact: bool = False) -> str:
        """In the largest unit that is exact, or else in one that is fine enough.

        With `exact`, for a length that someone has set, in as many units as it takes.
        """
        units = (86400, 3600, 60)
        unit = next((u for u in units if seconds >= 3 * u or (seconds and seconds % u == 0)), 1)
        if exact and seconds % unit:
            rest = seconds % next(u for u in units if seconds > u)
            return self.series((self.duration(seconds - rest), self.duration(rest, exact=True)))
        count = seconds // unit
        return {
            # Translators: each unit of time stands alone or after a colon.
            1: self.n("{n} second", "{n} seconds", count),
            60: self.n("{n} minute", "{n} minutes", count),
            3600: self.n("{n} hour", "{n} hours", count),
            86400: self.n("{n} day", "{n} days", count),
        }[unit]

    def moment(self, time: int, *, within: int) -> str:
        """Telegram's apps show it in the reader's own zone. An older one shows the text, in UTC."""
        shown = "t" if within <= 6 * 3600 else "wt" if within < 6 * 86400 else "dt"
        in_utc = datetime.fromtimestamp(time, UTC).strftime(
            "%H:%M" if shown == "t" else "%Y-%m-%d, %H:%M"
        )
        return f'<tg-time unix="{time}" format="{shown}">{in_utc} UTC</tg-time>'

    def level(self, level: Level) -> str:
        return {
            # Translators: players type the three levels after /bot, so each is one word.
            Level.EASY: self.t("easy"),
            Level.NORMAL: self.t("normal"),
            Level.HARD: self.t("hard"),
        }[level]

    def link(self, payload: str = "") -> str:
        return f"https://t.me/{self.bot_name}" + (f"?start={payload}" if payload else "")

    @cached_property
    def _written(self) -> dict[PlayerId, str]:
        """A live table's view names each player many times."""
        return {}

    @cached_property
    def _names(self) -> dict[PlayerId, str]:
        # Translators: stands for a name of which nothing can be shown.
        nameless = self.t("Player")
        labels = labels_of({p: each for p, each in self.people.items() if not each.label})
        names = {
            player: (self.legible(name) if self.reader else name) or nameless
            for player, person in self.people.items()
            for name in [person.label or labels[player]]
        }
        return told_apart(names, reserved={self.t("you"), *self._computers})

    @cached_property
    def _computers(self) -> list[str]:
        # Translators: nine names for computer players, with | between. These are kinds of duck.
        ducks = self.t("Teal|Eider|Smew|Pintail|Wigeon|Mallard|Scoter|Gadwall|Pochard")
        return [self.t("{name} (computer)", name=duck) for duck in ducks.split("|")]

    def _isolated(self, text: str) -> str:
        return isolated(text) if self.right_to_left or has_right_to_left(text) else text


def bold(text: str) -> str:
    return f"<b>{text}</b>"


def lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def sentences(*texts: str) -> str:
    return " ".join(filter(None, texts))


def plain(text: str) -> str:
    """The HTML as it is shown: for an alert, or to measure."""
    return html.unescape(re.sub(r"<[^>]*>", "", text))


def shown_length(text: str) -> int:
    """In UTF-16 units, which is never less than Telegram counts."""
    return len(plain(text).encode("utf-16-le")) // 2
