"""What a group or a person has heard, by chat or by page, held against what they are owed."""

from dataclasses import dataclass

from tests.simulation.model.english import GAP
from tests.simulation.model.promises import Violation


@dataclass
class Debt:
    outcome: tuple
    since: float
    excused: bool
    """The chat could not be reached at some time while this was owed."""
    in_gap: bool = False


class Listener:
    def __init__(self, name):
        self.name = name
        self._owed = []
        self._awaiting_gap_note = []
        self._results_for_chat = []
        """Those that only a page has shown so far."""

    @property
    def owed(self):
        return [debt.outcome for debt in self._owed]

    def is_excused(self, outcome):
        return all(debt.excused for debt in self._owed if debt.outcome == outcome)

    def owe(self, outcome, now, *, excused):
        self._owed.append(Debt(outcome, now, excused))

    def excuse(self):
        self._awaiting_gap_note.clear()
        self._results_for_chat.clear()
        for debt in self._owed:
            debt.excused = True

    def hear_at_page(self, outcome):
        """A game's result must reach the chat all the same."""
        debt = next((debt for debt in self._owed if debt.outcome == outcome), None)
        self._hear(outcome)
        if debt and outcome[0] == "game":
            self._results_for_chat.append(debt)

    def hear(self, outcome):
        self._results_for_chat = [x for x in self._results_for_chat if x.outcome != outcome]
        self._hear(outcome)

    def _hear(self, outcome):
        """Anything may be heard again. What is heard for the first time must come in order."""
        if outcome == GAP:
            self._awaiting_gap_note.clear()
            for debt in self._owed:
                debt.in_gap = True
            return
        index = next((i for i, debt in enumerate(self._owed) if debt.outcome == outcome), None)
        if index is None:
            return
        if self._owed[index].excused:  # Two games can end alike, and this may be the later one.
            for debt in self._owed:
                debt.excused |= debt.outcome == outcome
        skipped = [debt for debt in self._owed[:index] if not debt.excused]
        del self._owed[: index + 1]
        unexplained = [debt for debt in skipped if not debt.in_gap]
        if outcome[0] == "game":
            # A result outlives the backlog that it was in, and so comes before the gap's note.
            self._awaiting_gap_note += unexplained
        elif unexplained:
            raise Violation(f"{self.name} heard {outcome} before {unexplained[0].outcome}")
        elif skipped:
            for debt in self._owed:
                debt.in_gap = False

    def is_next(self, outcome):
        return bool(self._owed) and self._owed[0].outcome == outcome

    def check_told(self, before):
        for debt in (*self._awaiting_gap_note, *self._results_for_chat, *self._owed):
            if debt.since < before and not debt.excused and not debt.in_gap:
                raise Violation(f"{self.name} was never told {debt.outcome}")
