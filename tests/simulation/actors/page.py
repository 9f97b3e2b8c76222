"""What the live table's page does by itself: `socket.js`, `moves.js` and `main.js` once more."""

import itertools
import json
from urllib.parse import parse_qs, urlsplit

from tests.simulation.model.errand import Errand, Move

ANSWER_WITHIN, QUIET_FOR, LONGEST_BACK_OFF = 6, 30, 15
CONFIRM_AFTER, STAGGER, RESEND_AFTER = 2.3, 0.11, 4


class Page:
    def __init__(self, visitors, person, address):
        self.person, self._visitors = person, visitors
        self._cast, self._weather = visitors.cast, visitors.cast.weather
        parts = urlsplit(address)
        self._launch = parse_qs(parts.fragment)["tgWebAppData"][0]
        named = parse_qs(parts.query).get("table") or parse_qs(self._launch).get("start_param")
        self._table = named[0] if named else ""
        self.socket = self.view = self.online_since = None
        self.is_open = self.is_shut = False
        """Whether it is on the screen, and whether the bot has told it to stop."""
        self.opened_at = 0
        self._is_deliberate, self._failures = True, 0
        self._timer = self._confirm_timer = self._resend_timer = None
        self._is_waiting, self._tapped = False, set()
        self._confirmed = self._last_heard = 0
        self._ids = itertools.count(1 + self._cast.rng.getrandbits(48))
        self._waiting = []
        """Moves, each as its message and its errand. Only the first has been sent."""

    @property
    def table_name(self):
        return str(self.person.id) if self._table == "own" else self._table

    @property
    def is_moving(self):
        return bool(self._waiting)

    def opens(self):
        if not self.is_open and not self.is_shut:
            self.is_open, self._is_deliberate, self.opened_at = True, True, self._weather.clock()
            self._connect()

    def hides(self):
        self._send({"kind": "hidden"}, "hides the page")
        self._waiting.clear()
        self._drop()
        self.is_open = False

    def freezes(self):
        """As when the phone locks: the page runs no more, and nobody is told."""
        if self.socket:
            self.socket.is_dead = True
        self._drop()
        self.is_open = False

    def moves(self, kind, number):
        """`number` is a card, or a row from 0."""
        question = self.view["game"], self.view["prompt"]
        message = {"kind": kind, "row" if kind == "take" else "card": number}
        message["game"], message["prompt"] = question
        message["id"] = next(self._ids)
        move = None if kind == "draft" else Move(kind, self.person.id, number + (kind == "take"))
        what = f"taps {kind} {move.number if move else number} on the page"
        if kind != "draft":
            del self._waiting[bool(self.online_since) :]
            self._tapped.add((question, number))
        # It stays one errand however often it is sent, so it may take effect only once.
        self._waiting.append((message, self._errand(what, move=move, question=question)))
        if len(self._waiting) == 1:
            self._send_next()

    def asks(self, kind, **fields):
        """Unlike a move, a press or a hint is not kept for later."""
        if self.online_since:
            message = {"kind": kind, "game": self.view["game"], "prompt": self.view["prompt"]}
            what = f"taps {fields.get('command', kind)} on the page"
            self._send(message | fields, what, expects_answer=True)

    def receives(self, frame):
        kind = frame.get("kind")
        if not kind or (kind == "note" and not self.online_since):
            self.loses_socket()
            return
        self._after(QUIET_FOR, self._look)
        if kind == "view":
            self._receive_view(frame)
        elif kind == "note":
            if self._waiting and self._waiting[0][0]["id"] == frame["move"]:
                self._settle()
            self._visitors.on_note(self)
        elif kind == "shut":
            self._drop()
            self._waiting.clear()
            self.view, self.is_open, self.is_shut = None, False, True
        elif kind == "moved":
            self._send({"kind": "hidden"}, "moves to another table")
            self._waiting.clear()
            self._drop()
            self._table, self.view, self._last_heard = frame["table"], None, 0
            self.opened_at = self._weather.clock()
            self._connect()

    def loses_socket(self):
        self._drop()
        back_off = min(0.4 * 2**self._failures, LONGEST_BACK_OFF)
        self._failures += 1
        self._after(back_off * self._cast.rng.uniform(0.5, 1), self._connect)

    def _receive_view(self, view):
        is_first = not self.online_since
        if is_first:
            self.online_since, self._failures, self._is_deliberate = self._weather.clock(), 0, False
        if view["version"] >= (self.view["version"] if self.view else 0):
            fresh = [news for news in view["news"] if news["number"] > self._last_heard]
            self._last_heard = fresh[-1]["number"] if fresh else self._last_heard
            before, self.view = self.view, view
            self._visitors.on_view(self, before, fresh)
            self._follow(before and before["pick"])
        if is_first:
            self._confirmed = 0
            self._follow(self.view["pick"])
            self._send_next()

    def _follow(self, earlier_pick):
        view = self.view
        if view["confirm"] > self._confirmed and not self._confirm_timer:
            seat = next((n for n, seat in enumerate(view["seats"]) if seat["isYou"]), 0)
            self._confirm_timer = self._cast.later(CONFIRM_AFTER + STAGGER * seat, self._confirm)
        if not self._waiting:
            return
        move = self._waiting[0][0]
        if move["kind"] == "draft":
            is_over = view["stage"] != "draft"
            is_stored = not any(c["card"] == move["card"] and not c["wish"] for c in view["draft"])
        else:
            is_own = ((view["game"], view["prompt"]), view["pick"]) in self._tapped
            is_over = view["prompt"] != move["prompt"] or not (
                view["pick"] == earlier_pick or is_own
            )
            is_stored = move["kind"] == "pick" and view["pick"] == move["card"]
        if is_over or view["game"] != move["game"]:
            self._waiting.clear()
        elif is_stored:
            self._settle()

    def _settle(self):
        del self._waiting[:1]
        self._send_next()

    def _send_next(self):
        if self._resend_timer:
            self._resend_timer.cancel()
        if self._waiting and self.online_since:
            message, errand = self._waiting[0]
            self._post(message | {"seen": self._seen()}, errand, expects_answer=True)
            self._resend_timer = self._cast.later(RESEND_AFTER, self._send_next)

    def _confirm(self):
        is_due = self.view and self.view["confirm"] > self._confirmed
        seen = self._seen()
        if is_due and self.online_since:
            self._send({"kind": "look", "seen": seen}, f"confirms news {seen}")

    def _seen(self):
        if self._confirm_timer:
            self._confirm_timer.cancel()
        self._confirm_timer, self._confirmed = None, self.view["confirm"] if self.view else 0
        return self._confirmed

    def _look(self):
        self._send({"kind": "look"}, "tries a quiet socket", expects_answer=True)

    def _connect(self):
        if self._table == "practice":  # A review is no table, and the model knows nothing of it.
            self.is_open, self.is_shut = False, True
            return
        self.socket = self._visitors.connect(self)
        hello = {"kind": "hello", "is_deliberate": self._is_deliberate}
        self._send(hello, f"says hello on {self.socket.name}", expects_answer=True)

    def _errand(self, what, **meaning):
        name, what = f"message {next(self._visitors.numbers)}", f"{self.person.name} {what}"
        return Errand(name, self._weather.clock(), what, self.table_name, **meaning, by_page=True)

    def _send(self, message, what, *, expects_answer=False):
        self._post(message, self._errand(what), expects_answer=expects_answer)

    def _post(self, message, errand, *, expects_answer):
        if not self.socket:
            return
        language = self.person.user["language_code"]
        message = message | {"launch": self._launch, "language": language, "table": self._table}
        self._weather.note(f"{errand.name}: {errand.what}, by {self.socket.name} at {errand.table}")
        self._weather.tally["page message", message["kind"]] += 1
        self.socket.send(json.dumps(message), errand)
        if expects_answer and not self._is_waiting:
            self._after(ANSWER_WITHIN, self.loses_socket)
            self._is_waiting = True

    def _drop(self):
        if self._timer:
            self._timer.cancel()
        if self.socket:
            self.socket.close()
        self.socket, self.online_since, self._is_waiting = None, None, False

    def _after(self, seconds, then):
        """One thing is waited for at a time."""
        if self._timer:
            self._timer.cancel()
        self._timer, self._is_waiting = self._cast.later(seconds, then), False
