"""What a seed decides before anything happens: who plays what, and how bad things get.

Each seed switches on only some kinds of trouble. With all of them on at once, games would
rarely get far enough to meet the subtle cases.
"""

from collections import Counter
from dataclasses import dataclass, replace
from random import Random

HOUR, DAY = 3600, 86400

# The chance of each fault at every place where it can strike, in the worst weather.
FAULTS = {
    "crash": 0.012,
    "stall": 0.004,
    "slow call": 0.03,
    "store throttled": 0.06,
    "store timed out": 0.02,
    "store conflict": 0.08,
    "write saved but timed out": 0.06,
    "write saved but reported a conflict": 0.04,
    "write landed after its time-out": 0.03,
    "queue refused": 0.15,
    "wake-up queued but timed out": 0.15,
    "wake-up early": 0.2,
    "wake-up late": 0.2,
    "wake-up repeated": 0.3,
    "update delayed": 0.1,
    "update repeated": 0.3,
    "update repeated much later": 0.15,
    "Telegram 5xx": 0.08,
    "unknown 400": 0.04,
    "Telegram timed out": 0.04,
    "sent but timed out": 0.06,
    "send held": 0.06,
}
SOCKET_FAULTS = {
    "socket died silently": 0.02,
    "socket gone": 0.02,
    "push lost": 0.06,
    "push delayed": 0.05,
    "push overtaken": 0.08,
    "push slow": 0.05,
    "message lost": 0.05,
    "message delayed": 0.06,
    "message throttled": 0.04,
}

THOROUGH_EVERY = 100
MOST_PEOPLE = 10
START_TIMES = (8, 30, 70)


@dataclass(frozen=True)
class TablePlan:
    place: str
    """A kind of group, "next topic" in the forum before, "solo", "invite" or "find"."""
    language: str
    people: tuple[int, ...]
    computers: tuple[str, ...]
    options: str
    games: int
    watchers: tuple[int, ...] = ()
    season: bool = False


@dataclass(frozen=True)
class Plan:
    tables: tuple[TablePlan, ...]
    languages: tuple[str, ...]
    """Each person's."""
    pace: float
    """About how many seconds a person takes over a move."""
    faults: dict[str, float]
    clock_lead: int
    """How far the host's clock is ahead at the start."""
    jumps: float
    """How often it jumps in the time of a move."""
    mischief: float
    """How many unusual things people do in the time of a move."""
    storm: int
    """How many moves' time the faults and the mischief last."""
    walk_away: bool
    """Whether everyone falls asleep for good when the storm ends."""
    thorough: bool
    """Whether to pay for real pictures, hard's real search, whole responses and the judges."""
    page_share: float = 0
    """The chance that a person likes the live table. At 0 the bot has none."""
    page_mischief: float = 0
    main_app: bool = False
    """Whether the page also opens from a group, and from the bot's profile."""

    def counts(self):
        seats = Counter(person for table in self.tables for person in table.people)
        return {
            "tables": len(self.tables),
            "topics that share a forum with another": sum(
                table.place == "next topic" for table in self.tables
            ),
            "tables by invitation": sum(table.place == "invite" for table in self.tables),
            "crowds of searchers": sum(table.place == "find" for table in self.tables),
            "watchers": sum(len(table.watchers) for table in self.tables),
            "tables that may split": sum("tables=auto" in table.options for table in self.tables),
            "start times": sum("start=" in table.options for table in self.tables),
            "tables with both sides": sum("sides=both" in table.options for table in self.tables),
            "seasons": sum(table.season for table in self.tables),
            "people": len(seats),
            "people at several tables": sum(count > 1 for count in seats.values()),
            "wrong clocks": self.clock_lead != 0,
            "seeds with pages": self.page_share > 0,
        }


class _Dice(Random):
    def one_of(self, weights):
        return self.choices(list(weights), list(weights.values()))[0]


def draw_plan(seed):
    dice = _Dice(f"plan {seed}")
    one_of = dice.one_of
    # People keep one pace at all their tables, so either all timers are long or none is.
    long_timer = one_of({None: 90, 300: 4, HOUR: 4, 6 * HOUR: 1.5, 2 * DAY: 0.5})
    languages = one_of({("en",): 55, ("ar",): 10, ("en", "ar"): 35})
    tables = []
    for _ in range(one_of({1: 82, 2: 11, 3: 4, 4: 3})):
        tables.append(_draw_table(dice, tables, dice.choice(languages), long_timer))
    severity = one_of({0.2: 3, 0.5: 4, 1: 3})
    plan = Plan(
        tables=tuple(tables),
        languages=tuple(dice.choice(languages) for _ in _everyone(tables)),
        pace=min(long_timer / 8, 1000) if long_timer else one_of({0.3: 3, 2: 4, 8: 3}),
        faults=_draw_faults(dice, FAULTS, severity),
        clock_lead=one_of({0: 16, 10: 1, -10: 1, 120: 1, -120: 1}),
        jumps=one_of({0: 85, 0.08: 15}),
        mischief=one_of({0: 1, 0.15: 5, 0.5: 3}),
        storm=one_of({12: 2, 30: 4, 80: 3}),
        walk_away=dice.random() < 0.02,
        thorough=seed % THOROUGH_EVERY == 0,
    )
    if not (page_share := one_of({0: 73, 0.5: 15, 1: 12})):
        return plan
    return replace(
        plan,
        faults=plan.faults | _draw_faults(dice, SOCKET_FAULTS, severity),
        page_share=page_share,
        page_mischief=one_of({0.05: 1, 0.2: 2, 0.5: 2}),
        main_app=dice.random() < 0.5,
    )


def _draw_faults(dice, chances, severity):
    return {kind: round(p * severity, 4) for kind, p in chances.items() if dice.random() < 0.6}


def _draw_table(dice, earlier, language, long_timer):
    one_of = dice.one_of
    place = one_of(
        {
            "supergroup": 30,
            "group": 30,
            "forum": 25,
            "solo": 13,
            "invite": 15,
            "find": 0 if long_timer else 12,
        }
    )
    if earlier and earlier[-1].place in ("forum", "next topic") and dice.random() < 0.8:
        place, language = "next topic", earlier[-1].language
    count = 1 if place == "solo" else one_of({1: 12, 2: 56, 3: 22, 4: 7, 6: 2, 10: 1})
    if place == "find":
        count = one_of({1: 2, 2: 3, 4: 3, 5: 2, 9: 0.5})
    computers = min(max(one_of({0: 65, 1: 24, 2: 10, 9: 1}), 2 - count), 10 - count)
    has_group = place not in ("solo", "invite", "find")
    splits = has_group and count > 1 and dice.random() < 0.06
    if splits:
        computers = min(9, dice.randint(11, 13) - count)
    timer = long_timer or one_of({5: 10, 15: 20, 90: 46, "off": 18})
    ending = one_of(
        {
            "rounds=1": 50,
            "rounds=2": 60 if long_timer else 12,  # Only a slow second round can cost a seat.
            f"ending=classic limit={dice.randint(1, 20)}": 20,
            f"ending=elimination limit={dice.randint(1, 16)}": 25,
            "limit=66": 0.5,
        }
    )
    options = (
        f"{ending} timer={timer}",
        one_of({"advanced=on": 4, "advanced=off": 4, "draft=on": 1.5 * (count + computers <= 6)}),
        one_of({"sides=one": 3, "sides=both": 1}),
        one_of({"reports=turn": 85, "reports=round": 15}),
        one_of({"board=picture": 1, "board=text": 1}),
        "helpers=all",
        *["tables=auto"] * splits,
        *[f"start={dice.choice(START_TIMES)}"] * (place != "solo" and dice.random() < 0.12),
    )
    watchers = 0 if place in ("solo", "find") else one_of({0: 75, 1: 20, 2: 5})
    people = _draw_people(dice, earlier, count + watchers, alone=place == "solo")
    return TablePlan(
        place=place,
        language=language,
        people=people[:count],
        watchers=people[count:],
        season=has_group and dice.random() < 0.3,
        computers=tuple(dice.choice(("easy", "normal", "hard")) for _ in range(computers)),
        options=" ".join(options),
        games=one_of({1: 93, 2: 7}),
    )


def _draw_people(dice, earlier, count, *, alone):
    """Many already sit elsewhere. Nobody has two games against the computer."""
    seated = _everyone(earlier)
    barred = _everyone(table for table in earlier if alone and table.place == "solo")
    known = [person for person in seated if person not in barred]
    dice.shuffle(known)
    shared = sum(dice.random() < 0.6 for _ in range(count))
    return (*known[:shared], *range(len(seated), MOST_PEOPLE), *known[shared:])[:count]


def _everyone(tables):
    return sorted({person for table in tables for person in (*table.people, *table.watchers)})
