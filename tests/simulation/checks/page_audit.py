"""The promises at one table's pages.

A view names the version that it shows, so it is held against the model as that write left it.
It is judged when it is pushed, but tells nobody anything until a page has really shown it.
"""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from tests.simulation.model import english, rules
from tests.simulation.model.promises import PAGE_GRACE, PAGE_SETTLES, Violation
from tests.simulation.model.snapshot import Game, Lobby, Snapshot

# Any other number in a view is taken for a card. The last three have checks of their own.
_NO_CARDS = {
    *("version", "game", "prompt", "secondsLeft", "secondsAllowed", "confirm"),
    *("ducks", "inRound", "place", "wish", "row", "argument"),
    *("turns", "news", "unseen"),
}
_NUMBER = re.compile(r"\d+")


class Version(NamedTuple):
    """The model just after one write."""

    stored: Snapshot
    rows: list
    totals: Counter
    in_round: Counter
    hands: dict
    """The cards that each player has not yet revealed."""


class PageAudit:
    def __init__(self, audit):
        self._audit, self._replay = audit, audit.replay
        self.weather, self.cast = audit.weather, audit.cast
        self._versions, self._ever_had_a_place = {}, set()
        self._outcomes = {}
        """The version in which each came about, and when."""
        self._ranked = {}
        """Each result's players. Later a public table has an alias for whoever has moved on."""
        self._changed_in, self._judged = 0, set()

    def on_write(self, before):
        replay, stored = self._replay, self._replay.stored
        self._ever_had_a_place.update(
            getattr(stored.stage, "players", ()),
            *(part.players for part in getattr(stored.stage, "parts", ())),
            *(stored.expected, stored.next_up, stored.invited, stored.watchers),
            [getattr(stored.stage, "host", None)],
        )
        if result := stored.result:
            self._ranked.setdefault(result.game, [each.player for each in result.standings])
        if before.fingerprint != stored.fingerprint:
            self._changed_in = stored.version
        self._versions[stored.version] = Version(stored, [], Counter(), Counter(), {})
        if isinstance(stored.stage, Game):
            deal = replay.deals[-1]
            hands = {player: hand - deal.public for player, hand in deal.hands.items()}
            rows, ducks = replay.laid_so_far()
            totals, in_round = ducks + Counter(replay.match.totals), ducks + deal.ducks
            self._versions[stored.version] = Version(stored, rows, totals, in_round, hands)

    def on_outcome(self, outcome):
        self._outcomes[outcome] = self._replay.stored.version, self.weather.clock()

    def on_push(self, person, view):
        if (version := self._versions.get(view["version"])) is None:
            raise Violation(f"A view shows version {view['version']}, which was never stored")
        stored = version.stored
        is_welcome = person.id in stored.people and person.id not in stored.barred
        if not is_welcome or person.id not in self._ever_had_a_place:
            raise Violation(f"{person.name} was sent a view of a table that is not theirs to see")
        seated = self._seated(stored)
        self._check_secrets(person.id, view, version)
        self._check_seats(person.id, view, version, seated)
        if isinstance(stored.stage, Game):
            self._check_game(person.id, view, version)
        for turn in view["turns"]:
            self._check_turn(turn, seated)
        for news in view["news"]:
            if (key := (person.id, news["number"], news["text"])) not in self._judged:
                self._judged.add(key)
                self._check_news(person.id, news)

    def _check_secrets(self, me, view, version):
        game = version.stored.stage
        if not isinstance(game, Game) or game.options.draft:
            return
        hidden = set().union(*(hand for player, hand in version.hands.items() if player != me))
        cards, texts = set(), []
        _gather(view, cards, texts)
        if secrets := cards & hidden:
            raise Violation(f"A frame gives away {secrets}")
        if view["unseen"] is not None and not hidden <= set(view["unseen"]):
            raise Violation(f"A frame's unseen cards give away {hidden - set(view['unseen'])}")
        hidden = {card for card in hidden if card > 10}  # In a text, those count other things.
        for text in (*texts, view["facts"]["unseen"]):
            if not hidden.isdisjoint(_numbers_in(text)) and text not in self._judged:
                said = english.with_turns_apart(self.cast.in_english(text))
                reading = english.read(said, str)
                if secrets := hidden.intersection(reading.other_cards):
                    raise Violation(f"A frame gives away {secrets} in {text!r}")
                if reading.outcomes or reading.rows or reading.revealed:
                    self._audit.on_text(me, said)
                if not reading.other_cards:
                    self._judged.add(text)

    def _check_seats(self, me, view, version, seated):
        stored, seats = version.stored, view["seats"]
        if len(seats) != len(seated):
            raise Violation(f"A frame shows {len(seats)} seats for {len(seated)} players")
        for seat, player in zip(seats, seated, strict=True):
            is_misnamed = self._audit.known(seat["name"]) not in ("", self.cast.names.get(player))
            if is_misnamed or (seat["isYou"] and player != me):
                raise Violation(f"A frame gives {seat['name']} another's seat")
        if isinstance(stored.stage, Game):
            shown = [(seat["ducks"], seat["inRound"]) for seat in seats]
            true = [(version.totals[p], version.in_round[p]) for p in seated]
        elif seats and view["stage"] == "over":
            names = map(self._audit.name_of, seated)
            ranks = ((s["place"], name, s["ducks"]) for s, name in zip(seats, names, strict=True))
            shown, true = sorted(ranks), list(self._replay.results[stored.result.game][1:])
        else:
            return
        if shown != true:
            raise Violation(f"A frame shows the ducks as {shown}, not {true}")

    def _seated(self, stored):
        match stored.stage:
            case Lobby(players=players):
                return players
            case Game(seats=seats):
                return [seat.player for seat in seats]
        return self._ranked[stored.result.game] if stored.result else []

    def _check_game(self, me, view, version):
        game = version.stored.stage
        if (view["game"], view["prompt"]) != (game.id, game.prompt.number):
            raise Violation("A frame names another question than its version's")
        rows = [_row(row) for row in view["rows"]]
        if rows != version.rows:
            raise Violation(f"A frame shows the rows as {rows}, not {version.rows}")
        hand, held = {each["card"] for each in view["hand"]}, version.hands.get(me, set())
        if hand != (held if me in game.players else set()):
            raise Violation(f"A frame shows the hand {sorted(hand)}, not {sorted(held)}")
        pick = next((seat.pick for seat in game.dealt_in if seat.player == me), None)
        if view["pick"] not in (None, pick):
            raise Violation(f"A frame shows a pick of {view['pick']}, which was not stored")
        self.weather.tally["seen", "picks shown on a page"] += view["pick"] is not None

    def _check_turn(self, turn, seated):
        rows, cards = [*map(_row, turn["before"])], {seated[n]: card for n, card in turn["cards"]}
        if (reveal := self._reveal_of(turn)) is None or reveal.cards != cards:
            raise Violation(f"A frame gives away {cards}, or shows a turn that has not happened")
        steps = [(seated[s["seat"]], s["card"], s["row"], s["ducks"]) for s in turn["steps"]]
        if steps != reveal.laid[: len(steps)]:
            raise Violation(f"A frame shows the steps {steps}, not {reveal.laid}")
        for step in turn["steps"]:
            was = rows[step["row"]]
            taken = was if rules.lay(step["card"], rows, step["row"], reveal.both_sides) else ()
            if (tuple(step["taken"]), _row(step["after"])) != (taken, rows[step["row"]]):
                raise Violation(f"A frame shows {step}, which has not happened")

    def _reveal_of(self, turn):
        rows = tuple(tuple(row["cards"]) for row in turn["before"])
        return self._replay.reveals.get((rows, *sorted(card for _, card in turn["cards"])))

    def _check_news(self, me, news):
        play, rest = english.own_play(self.cast.in_english(news["text"]))
        if play and not any((me, *play) in each.laid for each in self._replay.reveals.values()):
            raise Violation(f"A frame tells of {play}, which has not happened")
        self._audit.on_text(me, rest)
        if news["standings"] and not self._round_in(news):
            raise Violation(f"A frame shows the standings {news['standings']}, which are untrue")

    def _round_in(self, news):
        number = _numbers_in(news["title"])
        shown = sorted((seat["inRound"], seat["ducks"]) for seat in news["standings"])
        return [
            outcome
            for outcome in self._outcomes
            if outcome[0] == "round"
            and outcome[1] in number
            and shown == sorted(score[1:] for score in outcome[2:])
        ]

    def on_shown(self, person, view, fresh_news):
        listener = self._audit.listeners[person.id]
        if view["question"] or view["mayPick"] or view["rowChoices"]:
            self._audit.fairness.on_question(person.id, (view["game"], view["prompt"]))
        for news in fresh_news:
            owed = [x for x in listener.owed if self._outcomes[x][0] <= view["version"]]
            for outcome in self._told_by(news, person, owed):
                self.weather.tally["seen", "outcomes told by a page"] += 1
                listener.hear_at_page(outcome)

    def _told_by(self, news, person, owed):
        text, name = self.cast.in_english(news["text"]), self.cast.names[person.id]
        if news["kind"] in ("win", "end"):
            # The result stands for the last round's scores too.
            end = next((n for n, outcome in enumerate(owed) if outcome[0] == "game"), None)
            if end is None:
                return []
            version = self._outcomes[owed[end]][0]
            last = [x for x in owed[:end] if x[0] == "round" and self._outcomes[x][0] <= version]
            return [*last[-1:], owed[end]]
        if news["standings"]:
            return self._round_in(news)
        reading = english.read(text, lambda said: self._audit.known(english.bare_name(said, name)))
        if reading.outcomes or news["kind"] != "turn":
            return [self._audit.with_names_restored(outcome) for outcome in reading.outcomes]
        turns = [outcome for outcome in owed if outcome[0] == "turn"]
        if play := english.own_play(text)[0]:
            return [t for t in turns if play in [(c, row - 1, n) for c, _, row, n in t[1:]]][:1]
        # Someone who holds no hand hears only who took ducks, and sees the rest.
        taken = english.ducks_taken(text)
        # Turns from while they had blocked the bot may never come.
        due = [t for t in turns if not self._audit.listeners[person.id].is_excused(t)][:1]
        return [t for t in (*due, *turns[:1]) if taken == [n for *_, n in t[1:] if n]][:1]

    def check_chat_is_spared(self, chat, outcome):
        """Someone whose page works gets only the game's result in their chat."""
        if outcome[0] not in ("turn", "round") or outcome not in self._outcomes:
            return
        for page in self._pages():
            if page.person.id == chat and page.online_since and not page.socket.is_dead:
                works_since = max(page.online_since, self.weather.clear_at) + PAGE_SETTLES
                if works_since < self._outcomes[outcome][1]:
                    raise Violation(f"{page.person.name}'s page works, but the chat got {outcome}")

    def check_not_stuck(self):
        since = max(self._replay.changed_at, self.weather.clear_at)
        for page in self._pages():
            is_behind = not page.view or page.view["version"] < self._changed_in
            if is_behind and self.weather.clock() > max(since, page.opened_at) + PAGE_GRACE:
                raise Violation(f"{page.person.name}'s page is stuck: it does not show the table")

    def _pages(self):
        return (p for p in self.cast.visitors.open_pages if p.table_name == self._audit.circle.name)


def _row(row):
    if (row["ducks"], row["isFull"]) != (rules.ducks(row["cards"]), len(row["cards"]) == 5):
        raise Violation(f"A frame miscounts {row}")
    return tuple(row["cards"])


def _gather(part, cards, texts):
    if type(part) is dict:
        part = [value for key, value in part.items() if key not in _NO_CARDS]
    for value in part:
        if type(value) is str:
            texts.append(value)
        elif type(value) is int:
            cards.add(value)
        elif type(value) in (dict, list):
            _gather(value, cards, texts)


@lru_cache(20_000)
def _numbers_in(text):
    return frozenset(map(int, _NUMBER.findall(text)))
