"""Every table option, declared once. Its parsing, buttons, help and typed words follow."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, TypeAlias

from engine.cards import FEWEST_PLAYERS, deck_for
from engine.options import LIMITS, ROUNDS, TIMERS, Board, Ending, Helpers, Options, Reports, Tables
from engine.rules import Sides
from handlers.messages.buttons import Label
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, lines
from handlers.stored.stored_table import Panel
from handlers.venues import Venue
from infra.telegram import Button

Value: TypeAlias = bool | int | str | None


class Named(NamedTuple):
    """A value that is not a number."""

    label: str
    words: str = ""
    """What may be typed for it, with | between."""
    line: str = ""
    """What the lobby says for it, if not the label."""
    alias: str | None = None
    """Means this value for this option only."""


class Option(NamedTuple):
    words: str
    help: str
    panel: Panel
    row: int | Mapping[Value, int]
    """The row of one button that steps through the values, or of a button for each of these."""
    named: Mapping[Value, Named] = {}
    numbers: range = range(0)
    number_label: Callable[[int], str] = str
    has_button: Callable[[Venue], bool] = lambda _: True
    default_shown: Literal["always", "in full", "never"] = "always"
    """Whether the lobby names it while it has its default. "in full" leaves that to /options."""

    def label(self, value: Value) -> str:
        named = self.named.get(value)
        return named.label if named else self.number_label(int(value or 0))


def table_options(voice: Voice) -> dict[str, Option]:
    """By the name that is typed, which is its field in `Options`. /help keeps this order."""
    t = voice.t
    return {
        "limit": Option(
            # Translators: among the options, a text with | holds words that players may type for an
            # option or a value. No word may stand in two of them.
            t("limit|score limit"),
            # Translators: each option has a text like this. Keep the English name at its start.
            t("limit: the ducks that put a player out, from 1 to 999."),
            Panel.LENGTH,
            row={33: 1, 66: 1, 100: 1},
            numbers=LIMITS,
            number_label=lambda limit: t("Limit: {limit}", limit=limit),
        ),
        "timer": Option(
            t("timer|time limit"),
            t("timer: from 5 seconds to 7 days, written 45, 1m30s, 10m, 1h30m or 2d, or else off."),
            Panel.TIMER,
            row={30: 2, 90: 2, 600: 3, 12 * 3600: 3, None: 4},
            named={None: Named(t("Timer: off"))},
            numbers=TIMERS,
            number_label=lambda time: t("Timer: {time}", time=voice.duration(time, exact=True)),
        ),
        "advanced": Option(
            t("advanced|advanced mode"),
            t("advanced: on uses only the cards that are dealt, off uses all 104."),
            Panel.VARIANTS,
            row=1,
            named={
                True: Named(t("Every card is in play")),
                False: Named(t("Some cards are never dealt")),
            },
            default_shown="in full",
        ),
        "ending": Option(
            t("ending|end"),
            t("ending: elimination plays on to the last player, classic stops at the limit."),
            Panel.LENGTH,
            row={},  # The lengths stand for it.
            named={
                Ending.ELIMINATION: Named(
                    t("Ending: last one in wins"),
                    t("elimination|knockout"),
                    t("Reach it and you are out. Last one in wins."),
                ),
                Ending.CLASSIC: Named(
                    t("Ending: classic"),
                    t("classic|classical"),
                    t("The game ends when anyone reaches it. Fewest ducks wins."),
                ),
            },
        ),
        "rounds": Option(
            t("rounds|number of rounds"),
            t("rounds: a set number from 1 to 20, or off."),
            Panel.LENGTH,
            row={3: 2, 5: 2},
            named={None: Named(t("Rounds: {rounds}", rounds=t("no set number")))},
            numbers=ROUNDS,
            number_label=lambda rounds: t("Rounds: {rounds}", rounds=rounds),
            default_shown="never",
        ),
        "reports": Option(
            t("reports|report"),
            t("reports: turn, or round for a busy group."),
            Panel.OTHERS,
            row=3,
            named={
                Reports.TURN: Named(t("The group hears every turn"), t("turn|every turn")),
                Reports.ROUND: Named(t("The group hears only results"), t("round|every round")),
            },
            has_button=lambda venue: venue.has_group,
            default_shown="in full",
        ),
        "board": Option(
            t("board|table"),
            t("board: picture or text."),
            Panel.OTHERS,
            row=2,
            named={
                Board.PICTURE: Named(t("Rows come as a picture"), t("picture|image")),
                Board.TEXT: Named(t("Rows come as text"), t("text|words")),
            },
            default_shown="in full",
        ),
        "helpers": Option(
            t("helpers|help"),
            t("helpers: cards allows counting, all allows hints too, off allows neither."),
            Panel.OTHERS,
            row=1,
            named={
                Helpers.CARDS: Named(t("Players can list unseen cards"), t("cards|counting")),
                Helpers.ALL: Named(t("Players can list cards and get hints"), t("all|everything")),
                Helpers.OFF: Named(t("No card lists and no hints")),
            },
            default_shown="in full",
        ),
        "sides": Option(
            t("sides|side"),
            t("sides: one, or both to let rows grow to the left too."),
            Panel.VARIANTS,
            row=2,
            named={
                Sides.ONE: Named(t("Rows grow to the right"), t("one|single"), alias="1"),
                Sides.BOTH: Named(t("Rows grow on both sides"), t("both|two"), alias="2"),
            },
            default_shown="never",
        ),
        "draft": Option(
            t("draft|drafting"),
            t("draft: on lets up to six players choose their cards, or else off."),
            Panel.VARIANTS,
            row=3,
            named={
                True: Named(
                    t("Players choose their hands"),
                    line=t("Hands are drafted, by up to six at a table"),
                ),
                False: Named(t("Hands are dealt at random")),
            },
            default_shown="never",
        ),
        "tables": Option(
            t("tables|number of tables"),
            t("tables: 1, or auto to split up to 40 people of a group."),
            Panel.OTHERS,
            row=4,
            named={
                Tables.ONE: Named(t("Tables: one"), alias="one"),
                Tables.AUTO: Named(t("Tables: as many as needed"), t("auto|automatic")),
            },
            has_button=lambda venue: venue.has_group,
            default_shown="never",
        ),
        # Not in `Options`: it belongs to one lobby, and no group keeps it.
        "start": Option(
            t("start|start in"),
            t(
                "start: deals by itself after a delay of up to 7 days, like 30m or 1h30m, "
                "or else off."
            ),
            Panel.TIMER,
            row={1800: 10, 2 * 3600: 10},
            named={None: Named(Label.START_BY_HAND.text(voice))},
            numbers=TIMERS,
            number_label=lambda delay: t("Start in: {time}", time=voice.duration(delay)),
            has_button=lambda venue: venue.seats_others,
        ),
    }


def spelled(value: Value) -> str:
    """As it is typed in English, and as a button carries it."""
    return "on" if value is True else "off" if value is None or value is False else str(value)


def stored_options(voice: Voice) -> dict[str, Option]:
    return {name: each for name, each in table_options(voice).items() if hasattr(Options, name)}


def option_help(voice: Voice) -> dict[str, str]:
    """What each option accepts, for /help and for a value that it does not."""
    return {name: option.help for name, option in table_options(voice).items()}


def option_labels(voice: Voice, options: Options) -> dict[str, str]:
    declared = stored_options(voice).items()
    return {name: option.label(getattr(options, name)) for name, option in declared}


def option_lines(voice: Voice, options: Options, players: int, *, brief: bool = False) -> str:
    """Those that apply, as they work out. Brief leaves out the lesser ones that are as usual."""
    shown = dict.fromkeys(("limit", "ending", "rounds"), "")  # How the game ends comes first.
    for name, option in stored_options(voice).items():
        value = getattr(options, name)
        is_quiet = option.default_shown == "never" or (brief and option.default_shown == "in full")
        if value != getattr(Options(), name) or not is_quiet:
            shown[name] = option.named.get(value, Named("")).line or option.label(value)
    if "advanced" in shown:
        shown["advanced"] = _cards_in_play(voice, options, players)
    if options.rounds:
        shown["limit"] = shown["ending"] = ""
        shown["rounds"] = lines(shown["rounds"], voice.t("Fewest ducks wins."))
    return lines(*shown.values())


def unusual_rules(voice: Voice, options: Options, players: int) -> str:
    """Those that a deal names. Its goal is said beside them, and a draft speaks for itself."""
    return lines(
        "" if options.sides is Sides.ONE else table_options(voice)["sides"].label(options.sides),
        "" if options.advanced else _cards_in_play(voice, options, players),
    )


def _cards_in_play(voice: Voice, options: Options, players: int) -> str:
    if not FEWEST_PLAYERS <= players <= options.table_size and options.advanced:
        return voice.t("Ten cards a player and four more, all in play")
    deck = deck_for(players, advanced=options.advanced)
    if len(deck) == len(deck_for(players, advanced=True)):
        return voice.t("Cards 1 to {highest}, all in play", highest=deck[-1])
    return voice.t("Cards 1 to {highest}, some never dealt", highest=deck[-1])


def option_buttons(scene: Scene, options: Options, panel: Panel) -> list[list[Button]]:
    """Each button names the value that it sets, so a double tap is harmless."""
    options, lobby = scene.venue.as_played(options), scene.view.lobby
    rows: dict[int, list[Button]] = defaultdict(list)

    def add(row: int, label: str, name: str, value: Value, *, chosen: bool = False) -> None:
        rows[row].append(choice_button(scene, label, f"{name}={spelled(value)}", is_chosen=chosen))

    for name, option in table_options(scene.voice).items():
        current = options.limit_in_force if name == "limit" else getattr(options, name, None)
        # A lobby offers several tables by itself, once it has more people than seats.
        is_moot = (name == "tables" and current is Tables.ONE) or (name == "start" and not lobby)
        if option.panel is not panel or is_moot or not option.has_button(scene.venue):
            continue
        if isinstance(option.row, int):
            values = list(option.named)
            following = values.index(current) + 1 if current in values else 0
            add(option.row, option.label(current), name, values[following % len(values)])
        elif name == "start" and lobby and lobby.deals_at:
            add(min(option.row.values()), option.label(None), name, None)
        else:
            for value, row in option.row.items():
                add(row, option.label(value), name, value, chosen=value == current)
    return [rows[row] for row in sorted(rows)]


def choice_button(scene: Scene, label: str, argument: str, *, is_chosen: bool) -> Button:
    label = f"✓ {label}" if is_chosen and not scene.voice.reader else label
    return scene.game_button(label, "set", argument, "primary" if is_chosen else None)
