"""The model of the table. It is shown each write, and plays the game again by its own rules.

From a snapshot it takes only what it cannot know: the deal, the moves, departures and watchers.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass, field

from tests.simulation.model import rules
from tests.simulation.model.effects import Effects, of_commands
from tests.simulation.model.errand import Move
from tests.simulation.model.promises import Violation
from tests.simulation.model.snapshot import TABLE_CHAT, Game, Snapshot

LAST_TURN = 9


@dataclass
class Deal:
    hands: dict[int, set[int]]
    rows: list[tuple[int, ...]]
    public: set[int]
    ducks: Counter = field(default_factory=Counter)
    turns: int = 0
    choices: int = 0
    """How many of this turn's have been judged."""
    until: float = math.inf


@dataclass
class Reveal:
    cards: dict[int, int]
    laid: list[tuple[int, int, int, int]]
    """Each card's player, the card, its row from 0 and its ducks, as far as rows are chosen."""
    both_sides: bool


@dataclass
class Match:
    id: int
    options: object
    totals: dict[int, int]
    lasted: dict[int, int]
    playing_on: list[int]
    number: int = 0
    left: set[int] = field(default_factory=set)
    late: set[int] = field(default_factory=set)
    may_be_agreed: bool = False
    """Someone has asked to finish. The write that ends the game does not show who agreed."""


class Replay:
    def __init__(self, weather, table, names, name_of, announce):
        self._names = names
        self.weather, self._name_of, self._announce = weather, name_of, announce
        self.stored = Snapshot()
        self.changed_at = 0
        self.left = set()
        # What the latest write did: who moved, what the computer first moved for whom.
        self.moved, self.played_for, self.round_ended = set(), {}, False
        self.match = None
        self.deals = []
        self.rows_seen, self.revealed = set(), set()
        self.reveals = {}
        """By the rows before each, and its cards."""
        self._turn_of = {}
        """For each game and prompt, the deal and the number of its turns played."""
        self.stood_until = {}
        """For each move that a person made, the last moment at which it was their move."""
        self.games, self.wins = Counter(), Counter()
        self.results, self.points = {}, Counter()
        """Each game's outcome by its id, and what a season would give each person for them."""
        self._picks, self._half_laid = {}, None
        self._effects, self._turn_opened_at = Effects(table), 0

    def observe(self, after, errand):
        lost_someone = bool(after.blocked - self.stored.blocked)
        # Someone who stops watching by leaving may end the game in the same write.
        leaver = errand.what.partition(" ")[0] if re.search("leave|/forget", errand.what) else None
        self._watchers = [
            w for w in self.stored.watchers if self._names[w] != leaver and not self.is_blocked(w)
        ]
        self._muted = {*self.stored.muted, *after.muted}
        before, self.stored = self.stored, after
        self.moved, self.played_for, self.round_ended = set(), {}, False
        if before.fingerprint == after.fingerprint:
            return
        self.changed_at, self._errand = self.weather.clock(), errand
        # The computer may happen to make the very move that this handler's update asked for.
        self._computer_steps_in = lost_someone
        # One wake-up may bring a split's table several people's instructions.
        order = f", by order {after.last_order}" if after.last_order > before.last_order else ""
        for effect in of_commands(before.stage, after.stage, errand.what):
            self._effects.count_once(errand, effect + order)
        game = after.stage if isinstance(after.stage, Game) else None
        if game and not self.match:
            players = [seat.player for seat in game.seats]
            self.match = Match(game.id, game.options, dict.fromkeys(players, 0), {}, players)
            self.weather.tally["seen", "games begun"] += 1
        if self.match:
            self._follow_game(before, after, game)
        elif after.result and after.result.game not in self.results:
            self._end_at_the_deal(after)

    def laid_so_far(self):
        """The rows, and this turn's ducks: while a row is being chosen, the lower cards lie."""
        if self.stored.stage.chooser is None:
            return list(self.deals[-1].rows), Counter()
        rows, laid = self._half_laid
        return rows, Counter({player: ducks for player, *_, ducks in laid})

    def is_blocked(self, player):
        return player in self.stored.blocked

    def _follow_game(self, before, after, game):
        match = self.match
        result = after.result if after.result and after.result.game == match.id else None
        if game:
            self._follow_the_evening(before.stage, game)
            match.left = {seat.player for seat in game.seats if seat.has_left}
        elif result:
            match.left = {standing.player for standing in result.standings if standing.left}
        self.left = match.left
        if after.last_round and after.last_round != before.last_round:
            self._follow_round(after.last_round.round)
            self._end_round()
        if game:
            if game.round_number != match.number:
                self._seat_latecomers(before, after)
                self._deal(game)
            self._follow_draft(before.stage, game.round)
            self._follow_round(game.round)
            self._follow_picks(game)
            self._turn_of[game.id, game.prompt.number] = self._turn
            return
        if result:
            self._end_game(result.standings)
        self._clear_picks()
        self.deals[-1].until, self.match = self.weather.clock(), None

    @property
    def _turn(self):
        return len(self.deals), self.deals[-1].turns

    def _end_at_the_deal(self, table):
        """One of a split's tables may be dealt and deserted in the same write."""
        standings = table.result.standings
        players = [each.player for each in standings]
        totals, lasted = dict.fromkeys(players, 0), dict.fromkeys(players, 1)
        self.match = Match(table.result.game, table.last_options, totals, lasted, players)
        self.left = self.match.left = {each.player for each in standings if each.left}
        self._end_game(standings)
        self.match = None

    def _follow_the_evening(self, was, game):
        """A leave that is undone, an agreed finish, and a new timer."""
        match, what, tally = self.match, self._errand.what, self.weather.tally
        for player in match.left - {seat.player for seat in game.seats if seat.has_left}:
            name, is_in_time = self._names[player], match.lasted[player] == match.number
            if not (what.startswith(name) and "back" in what and is_in_time):
                raise Violation(f"{name} is back in the game, unasked or too late")
            self._effects.count_once(self._errand, "returning")
            tally["seen", "leaves undone"] += 1
        if game.options.rounds != match.options.rounds:
            has_majority = rules.is_agreed(game.dealt_in) or rules.is_agreed(was.dealt_in)
            if game.options.rounds != game.round_number or not has_majority:
                raise Violation("The round was made the last, though too few had agreed")
            tally["seen", "finishes agreed"] += 1
        elif rules.is_agreed(game.dealt_in) and game.options.rounds != game.round_number:
            raise Violation("Most have agreed to finish, and yet the round is not the last")
        match.options, match.may_be_agreed = game.options, any(s.would_finish for s in game.seats)

    def _seat_latecomers(self, before, after):
        match = self.match
        is_open = set(match.totals) - match.left == set(match.playing_on)
        free = (6 if match.options.draft else 10) - len(match.playing_on)
        # The very call that ends the round may have seated someone, or taken them off the list.
        due = [p for p in before.latecomers if p in before.next_up] if is_open else []
        late = [seat.player for seat in after.stage.seats if seat.player not in match.totals]
        is_own_call = any(self._errand.what.startswith(self._names[p]) for p in before.latecomers)
        if late != due[:free] and not is_own_call:
            raise Violation(f"{late} were dealt in late, where {due[:free]} were due")
        ducks = max(match.totals[player] for player in match.playing_on)
        match.totals |= dict.fromkeys(late, ducks)
        match.late.update(late)
        match.playing_on = [*match.playing_on, *late]
        self.weather.tally["seen", "latecomers dealt in"] += len(late)

    def _deal(self, game):
        match, players = self.match, [seat.player for seat in game.dealt_in]
        if players != match.playing_on or game.round_number != match.number + 1:
            raise Violation(f"Round {game.round_number} was dealt to the wrong players: {players}")
        match.number += 1
        match.lasted |= dict.fromkeys(players, match.number)
        hands = {
            player: {*game.round.hands[seat], *(turn.cards[seat] for turn in game.round.turns)}
            for seat, player in enumerate(players)
        }
        if self.deals:
            self.deals[-1].until = min(self.deals[-1].until, self.weather.clock())
        opening = game.round.opening
        self.deals.append(Deal(hands, [(card,) for card in opening], set(opening)))
        self.rows_seen.update(self.deals[-1].rows)

    def _follow_draft(self, was, round_):
        deal, match = self.deals[-1], self.match
        if not match.options.draft or deal.rows:
            return
        for seat, (player, held) in enumerate(deal.hands.items()):
            now = {*round_.hands[seat], *(turn.cards[seat] for turn in round_.turns)}
            if not held <= now:
                raise Violation(f"{self._name_of(player)} has lost a drafted card")
            if now != held and player in getattr(was, "awaited", ()):
                is_own = self._errand.what and "skip" not in self._errand.what
                self.moved.add(player) if is_own else self.played_for.setdefault(player, "draft")
            held |= now
        sizes, taken = list(map(len, deal.hands.values())), set().union(*deal.hands.values())
        if sizes != rules.draft_sizes(len(sizes), match.number, len(taken)):
            raise Violation(f"The draft went out of turn, or gave a card twice: {deal.hands}")
        if len(taken) == 10 * len(sizes):
            self.weather.tally["seen", "drafts finished"] += 1
            deal.rows += [(card,) for card in range(1, len(taken) + 5) if card not in taken]
            self.rows_seen.update(deal.rows)

    def _follow_round(self, round_):
        deal = self.deals[-1]
        if len(round_.turns) < deal.turns:
            raise Violation("A turn that had been played was undone")
        for turn in round_.turns[deal.turns :]:
            self._play(deal, dict(zip(deal.hands, turn.cards, strict=True)), turn.choices)
        if list(round_.rows) != deal.rows:
            raise Violation(f"The rows are {round_.rows}, but the rules give {deal.rows}")

    def _lay(self, deal, cards, choices):
        """As far as the choices go. Returns the rows, and each card's player, row and ducks."""
        rows, both, laid, made = list(deal.rows), self.match.options.sides == "both", [], 0
        for player, card in sorted(cards.items(), key=lambda play: play[1]):
            row, *others = allowed = rules.nearest(card, rows, both) or range(4)
            if others and made == len(choices):
                break
            if others:
                row, made = choices[made], made + 1
                if row not in allowed:
                    raise Violation(f"{card} went to row {row + 1}, which it may not")
                if made > deal.choices and player > 0:
                    self._judge_choice(player, row, rules.cheapest(card, rows, both))
            laid.append((player, card, row, rules.lay(card, rows, row, both)))
        deal.choices = made
        self.rows_seen.update(rows)
        self.reveals[tuple(deal.rows), *sorted(cards.values())] = Reveal(cards, laid, both)
        return rows, laid

    def _judge_choice(self, player, row, cheapest):
        if self._errand.move == (move := Move("take", player, row + 1)):
            self._credit(move, self.weather.clock())
        elif row != cheapest:
            raise Violation(f"{move} was neither asked for nor the cheapest")
        else:
            self.played_for.setdefault(player, "take")

    def _play(self, deal, cards, choices):
        match, plays = self.match, []
        for player, card in cards.items():
            self._settle(player, card, revealed=True)
        deal.rows, laid = self._lay(deal, cards, choices)
        for player, card, row, ducks in laid:
            deal.ducks[player] += ducks
            match.totals[player] += ducks
            plays.append((card, self._name_of(player), row + 1, ducks))
        self.weather.tally["seen", "turns with several choices"] += len(choices) > 1
        deal.choices = 0
        deal.turns += 1
        self._clear_picks()
        self._turn_opened_at = self._errand.since
        group = [TABLE_CHAT] if match.options.reports == "turn" else []
        self._tell(("turn", *plays), [*group, *deal.hands])

    def _follow_picks(self, game):
        for seat in game.dealt_in:
            self._settle(seat.player, seat.pick, revealed=game.chooser is not None)
        if game.chooser is not None:
            cards = {seat.player: seat.pick for seat in game.dealt_in}
            self._half_laid = self._lay(self.deals[-1], cards, game.choices)

    def _settle(self, player, card, *, revealed):
        """A pick may change only by its player's own move, or be made for them at the reveal."""
        standing, move, deal = self._picks.get(player), Move("pick", player, card), self.deals[-1]
        if card != standing:
            if card is not None and card not in deal.hands[player] - deal.public:
                raise Violation(f"{move} is of a card that the player does not hold")
            if self._errand.move == move:
                self._credit(move, math.inf)
            elif standing is not None:
                raise Violation(f"{self._name_of(player)}'s pick of {standing} became {card}")
            elif player > 0 and not revealed:
                raise Violation(f"Nobody asked for {move}")
            elif deal.turns < LAST_TURN:
                self.played_for.setdefault(player, "pick")
            self._withdraw(player)
            self._picks[player] = card
        if revealed:
            deal.public.add(card)
            self.revealed.add((card, self._name_of(player)))

    def _credit(self, move, until):
        self.stood_until[move] = until
        is_last_card = move.kind == "pick" and self.deals[-1].turns == LAST_TURN
        if not self._computer_steps_in and not is_last_card:
            self.moved.add(move.player)
            self._effects.count_once(self._errand, move.kind)
            errand = self._errand
            is_stale = errand.by_page and self._turn_of.get(errand.question) != self._turn
            if is_stale or errand.since < self._turn_opened_at:
                raise Violation(f"{move} was made for an earlier turn, and played in this one")

    def _withdraw(self, player):
        move = Move("pick", player, self._picks.pop(player, None))
        if self.stood_until.get(move) == math.inf:
            self.stood_until[move] = self.weather.clock()

    def _clear_picks(self):
        for player in list(self._picks):
            self._withdraw(player)

    def _end_round(self):
        match, deal = self.match, self.deals[-1]
        self.round_ended = True
        scores = [(self._name_of(p), deal.ducks[p], match.totals[p]) for p in deal.hands]
        self._tell(("round", match.number, *sorted(scores)), [TABLE_CHAT, *match.totals])
        totals = {p: match.totals[p] for p in deal.hands if p not in match.left}
        match.playing_on = rules.next_round(match.options, match.number, totals)

    def _end_game(self, stored):
        match, kicked = self.match, {each.player for each in stored if each.kicked}
        struck_off = {each.player for each in stored if each.kicked and not each.was_away}
        forfeit = {each.player for each in stored if each.forfeits}
        goes_on = rules.can_go_on([p for p in match.playing_on if p not in match.left])
        if goes_on and not (match.may_be_agreed and self.round_ended):
            raise Violation("The game ended, though the rules say that it goes on")
        places = rules.places(match.totals, match.lasted, match.left, struck_off)
        standings = [(place, self._name_of(p), match.totals[p]) for p, place in places.items()]
        self.results[match.id] = ("game", *sorted(standings))
        if re.search("kick|ban", self._errand.what):  # That ends their watching too.
            self._watchers = [watcher for watcher in self._watchers if watcher not in kicked]
        self._tell(self.results[match.id], [TABLE_CHAT, *places])
        counted = {player: place for player, place in places.items() if player not in struck_off}
        points = rules.points({p: n for p, n in counted.items() if p > 0 and p not in match.late})
        self.points.update({player: n for player, n in points.items() if player not in forfeit})
        self.games.update(list(counted))
        self.wins.update(p for p, n in counted.items() if n == 1 and p not in match.left | forfeit)

    def _tell(self, outcome, chats):
        self.weather.tally["seen", f"{outcome[0]}s finished"] += 1
        self.weather.note(f"outcome: {outcome}")
        staying = (chat for chat in chats if chat not in {*self.match.left, *self._muted})
        self._announce(outcome, dict.fromkeys((*staying, *self._watchers)))
        self.weather.tally["seen", "outcomes owed to watchers"] += len(self._watchers)
