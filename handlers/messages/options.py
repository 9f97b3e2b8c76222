"""A table's options, in words and as buttons."""

from engine.cards import FEWEST_PLAYERS, deck_for
from engine.options import Board, Ending, Helpers, Options, Reports, Tables
from engine.rules import Sides
from handlers.messages.buttons import Label
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, lines
from infra.telegram import Button


def option_labels(voice: Voice, options: Options) -> dict[str, str]:
    """Each option under the name that it is typed by."""
    t = voice.t
    return {
        "limit": t("Limit: {limit}", limit=options.limit),
        "ending": {
            Ending.ELIMINATION: t("Ending: last one in wins"),
            Ending.CLASSIC: t("Ending: classic"),
        }[options.ending],
        "rounds": t("Rounds: {rounds}", rounds=options.rounds or t("no set number")),
        "timer": t("Timer: {time}", time=voice.duration(options.timer, exact=True))
        if options.timer
        else t("Timer: off"),
        "advanced": t("Advanced mode: on") if options.advanced else t("Advanced mode: off"),
        "reports": {
            Reports.TURN: t("Reports: every turn"),
            Reports.ROUND: t("Reports: every round"),
        }[options.reports],
        "board": {Board.PICTURE: t("Board: picture"), Board.TEXT: t("Board: text")}[options.board],
        "helpers": {
            Helpers.CARDS: t("Help: unseen cards"),
            Helpers.ALL: t("Help: cards and hints"),
            Helpers.OFF: t("Help: none"),
        }[options.helpers],
        "sides": {Sides.ONE: t("Sides: one"), Sides.BOTH: t("Sides: both")}[options.sides],
        "draft": t("Draft: on") if options.draft else t("Draft: off"),
        "tables": {Tables.ONE: t("Tables: one"), Tables.AUTO: t("Tables: as many as needed")}[
            options.tables
        ],
    }


def option_lines(voice: Voice, options: Options, players: int, *, brief: bool = False) -> str:
    """Those that apply, as they work out. Brief leaves out the lesser ones that are as usual."""
    labels, usual = option_labels(voice, options), option_labels(voice, Options())
    left_out = {"limit", "ending"} if options.rounds else {"rounds"}
    left_out.update(name for name in ("tables", "sides", "draft") if labels[name] == usual[name])
    labels["sides"] = voice.t("Rows grow on both sides")
    labels["draft"] = voice.t("Hands are drafted, by up to six at a table")
    if brief:
        left_out.update(n for n in ("reports", "board", "helpers") if labels[n] == usual[n])
    labels["advanced"] = _cards_in_play(voice, options, players)
    labels["ending"] = {
        Ending.ELIMINATION: voice.t("Reach it and you are out. Last one in wins."),
        Ending.CLASSIC: voice.t("The game ends when anyone reaches it. Fewest ducks wins."),
    }[options.ending]
    if options.rounds:
        labels["rounds"] = lines(labels["rounds"], voice.t("Fewest ducks wins."))
    return lines(*(label for name, label in labels.items() if name not in left_out))


def unusual_rules(voice: Voice, options: Options, players: int) -> str:
    """Those that a deal names. Its goal is said beside them, and a draft speaks for itself."""
    return lines(
        voice.t("Rows grow on both sides") if options.sides is Sides.BOTH else "",
        "" if options.advanced else _cards_in_play(voice, options, players),
    )


def _cards_in_play(voice: Voice, options: Options, players: int) -> str:
    if not FEWEST_PLAYERS <= players <= options.table_size and options.advanced:
        return voice.t("Ten cards a player and four more, all in play")
    deck = deck_for(players, advanced=options.advanced)
    if len(deck) == len(deck_for(players, advanced=True)):
        return voice.t("Cards 1 to {highest}, all in play", highest=deck[-1])
    return voice.t("Cards 1 to {highest}, some never dealt", highest=deck[-1])


def option_buttons(scene: Scene, options: Options) -> list[list[Button]]:
    """Each button names the value that it sets, so a double tap is harmless."""
    options = scene.venue.as_played(options)
    voice, labels = scene.voice, option_labels(scene.voice, options)

    def choice(label: str, name: str, value: int | None, current: int | None) -> Button:
        chosen = value == current
        label = f"✓ {label}" if chosen and not voice.reader else label
        setting = f"{name}={value or 'off'}"
        return scene.game_button(label, "set", setting, style="primary" if chosen else None)

    def switch(name: str, current: object, *values: object) -> Button:
        following = (
            values[(values.index(current) + 1) % len(values)] if current in values else "off"
        )
        return scene.game_button(labels[name], "set", f"{name}={following}")

    limits = [
        choice(voice.t("Limit: {limit}", limit=limit), "limit", limit, options.limit_in_force)
        for limit in (33, 66, 100)
    ]
    timers = [
        choice(option_labels(voice, Options(timer=timer))["timer"], "timer", timer, options.timer)
        for timer in (30, 90, 600, 12 * 3600, None)
    ]
    reports = [switch("reports", options.reports, *Reports)] if scene.venue.has_group else []
    tables = [switch("tables", options.tables, *Tables)] if scene.venue.has_group else []
    starts = [
        scene.game_button(
            voice.t("Start in: {time}", time=voice.duration(delay)), "set", f"start={delay}"
        )
        for delay in (1800, 2 * 3600)
    ]
    if scene.view.lobby and scene.view.lobby.deals_at:
        starts = [scene.game_button(Label.START_BY_HAND)]
    return [
        limits,
        timers[:2],
        timers[2:4],
        [timers[4], switch("advanced", "on" if options.advanced else "off", "on", "off")],
        [switch("ending", options.ending, *Ending)],
        [
            switch("rounds", options.rounds or "off", "off", 3, 5),
            switch("helpers", options.helpers, *Helpers),
        ],
        [*reports, switch("board", options.board, *Board)],
        [
            switch("sides", options.sides, *Sides),
            switch("draft", "on" if options.draft else "off", "on", "off"),
        ],
        tables,
        starts if scene.venue.seats_others else [],
    ]


def option_help(voice: Voice) -> dict[str, str]:
    """What each option accepts, for /help and for a value that it does not."""
    t = voice.t
    return {
        # Translators: this and the next eleven start with the English name, and give typed values.
        "limit": t("limit: the ducks that put a player out, from 1 to 999."),
        "timer": t(
            "timer: from 5 seconds to 7 days, written 45, 1m30s, 10m, 1h30m or 2d, or else off."
        ),
        "advanced": t("advanced: on uses only the cards that are dealt, off uses all 104."),
        "ending": t("ending: elimination plays on to the last player, classic stops at the limit."),
        "rounds": t("rounds: a set number from 1 to 20, or off."),
        "reports": t("reports: turn, or round for a busy group."),
        "board": t("board: picture or text."),
        "helpers": t("helpers: cards allows counting, all allows hints too, off allows neither."),
        "sides": t("sides: one, or both to let rows grow to the left too."),
        "draft": t("draft: on lets up to six players choose their cards, or else off."),
        "tables": t("tables: 1, or auto to split up to 40 people of a group."),
        "start": t(
            "start: deals by itself after a delay of up to 7 days, like 30m or 1h30m, or else off."
        ),
    }
