"""The group's story of the game. Reports that had to wait are told together."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from engine.options import Reports
from engine.table import events as news
from engine.table.views import Ask
from handlers.messages.buttons import Label
from handlers.messages.controls import last_round_button
from handlers.messages.hand import cards_button
from handlers.messages.options import unusual_rules
from handlers.messages.phrases import remark_lines
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, bold, lines, paragraphs, shown_length
from handlers.messages.story.batches import (
    Outgoing,
    Passage,
    Picture,
    Podium,
    picture_of,
    podium_of,
    split,
    wrap,
)
from handlers.messages.story.notices import notice
from handlers.messages.story.of_a_club import split_keyboard
from handlers.messages.table import (
    game_summary,
    goal,
    holding_lines,
    play_lines,
    revealed_lines,
    round_summary,
    row_lines,
    totals_line,
    turn_title,
    why_a_row,
)
from handlers.stored.stored_table import (
    Missed,
    News,
    PendingEvent,
    SeasonOver,
    Unconfirmed,
    Watching,
)
from infra.telegram import LONGEST_CAPTION, Button, Keyboard


def is_lasting(event: News) -> bool:
    """Whether it is of interest after its round. Any other report is swept away then."""
    results = news.RoundEnded | news.GameEnded | news.Closed | news.PartEnded | news.AllEnded
    return isinstance(event, results | news.TablesDrawn | news.NotStarted | SeasonOver | Missed)


def group_messages(scene: Scene, pending: Sequence[PendingEvent], *, most: int) -> list[Outgoing]:
    """`most` is how many messages the budget has room for now. A result shares none with a turn."""
    voice, outgoing = scene.voice, list[Outgoing]()
    with_rows = [x for x in pending if isinstance(x.event, news.TurnPlayed | news.RoundDealt)]
    passages = {
        entry.number: _passage(scene, entry, pending[index + 1 :], [entry] == with_rows[-1:])
        for index, entry in enumerate(pending)
    }
    for _, run in groupby(pending, key=lambda entry: is_lasting(entry.event)):
        entries = list(run)
        pictures = {x.number: picture_of(x.event) for x in with_rows[-1:] if x in entries}
        pictures |= {x.number: won for x in entries if (won := podium_of(x.event, scene.view))}
        keyboard = _keyboard(scene, pending) if entries[-1] is pending[-1] else ()
        texts = [Passage(entry.number, passages[entry.number]) for entry in entries]
        outgoing += _packed(voice, texts, pictures, keyboard, most - len(outgoing))
    return outgoing


def _packed(
    voice: Voice,
    passages: list[Passage],
    pictures: Mapping[int, Picture | None],
    keyboard: Keyboard,
    most: int,
) -> list[Outgoing]:
    """The last message goes under the latest picture, if it has that event and fits a caption."""
    *earlier, last = split(voice, passages)
    number, picture = max(pictures.items(), default=(0, None))
    has_room = len(earlier) + 2 <= most or isinstance(picture, Podium)
    if picture and not _fits_caption(voice, last) and has_room:
        before = [passage for passage in last if passage.number < number]
        if before and _fits_caption(voice, last[len(before) :]):
            earlier, last = [*earlier, before], last[len(before) :]
    final = wrap(voice, last, keyboard, silent=True)
    if number in final.numbers and _fits_caption(voice, last):
        final = final._replace(picture=picture)
    return [*(wrap(voice, group, silent=True) for group in earlier), final]


def _fits_caption(voice: Voice, passages: list[Passage]) -> bool:
    return shown_length(wrap(voice, passages).message.html) <= LONGEST_CAPTION


def _passage(
    scene: Scene, entry: PendingEvent, later: Sequence[PendingEvent], has_latest_rows: bool
) -> str:
    voice = scene.voice
    match event := entry.event:
        case news.RoundDealt():
            title = bold(voice.t("Round {round} is dealt", round=event.round))
            players = voice.t("Playing: {names}.", names=voice.names(event.players))
            # Not every screen reader announces the button that leads there.
            where = voice.t("Your cards are in our private chat: {link}", link=voice.link())
            opening = lines(
                title,
                f"{players} {goal(voice, event.options)}",
                unusual_rules(voice, event.options, len(event.players)),
                where if event.round == 1 else "",
            )
            hands = holding_lines(voice, zip(event.players, event.drafted, strict=False))
            rows = row_lines(voice, event.rows) if has_latest_rows else ""
            return paragraphs(opening, hands, rows)
        case news.RowAwaited():
            if any(
                isinstance(x.event, news.TurnPlayed | news.RowAwaited | news.Closed) for x in later
            ):
                return ""
            why = why_a_row(voice, event.cards[0][1], is_tie=event.is_tie, side=event.side)
            waiting = voice.t("Waiting for {name} to choose a row.", name=voice.name(event.chooser))
            title, rows = turn_title(voice, event.round, event.turn), row_lines(voice, event.rows)
            return lines(title, rows, revealed_lines(voice, event.cards), f"{why} {waiting}")
        case news.TurnPlayed():
            ends_round = any(isinstance(x.event, news.RoundEnded) for x in later)
            return paragraphs(
                remark_lines(voice, event.remarks),
                lines(turn_title(voice, event.round, event.turn), play_lines(voice, event.plays)),
                row_lines(voice, event.rows) if has_latest_rows else "",
                totals_line(voice, event) if has_latest_rows and not ends_round else "",
            )
        case news.RoundEnded():
            return round_summary(voice, event, [x.event for x in later])
        case news.GameEnded():
            return lines(game_summary(voice, event), voice.t("For a rematch, send /again."))
        case news.LobbyOpened() | news.Reminded() | news.StillAlone() | Unconfirmed() | Watching():
            return ""
        case news.DraftOpened() | news.TakeAwaited() | news.TakeMissed():
            return ""
        case _:
            return notice(scene, event)


def _keyboard(scene: Scene, pending: Sequence[PendingEvent]) -> Keyboard:
    voice, game, last = scene.voice, scene.view.game, pending[-1].event
    if isinstance(last, news.GameEnded | news.AllEnded):
        return [
            [scene.button(Label.PLAY_AGAIN, style="primary")],
            [scene.button(Label.TOP_PLAYERS), scene.button(Label.NOTIFY_ME_NEXT_TIME)],
        ]
    if isinstance(last, news.Closed):
        return [[scene.button(Label.NEW_GAME)]]
    if game is None:
        return split_keyboard(scene)
    if game.paused and game.all_away:
        return [[scene.game_button(Label.I_AM_BACK, style="primary")]]
    if game.paused:
        return [[scene.game_button(Label.RESUME, style="primary")]]
    label = (Label.PICK_MY_CARD if game.ask is Ask.CARD else Label.OPEN_MY_HAND).text(voice)
    asking = [scene.button(Label.WHO_PLAYED), scene.button(Label.SCORES)]
    if game.may_count:
        asking.append(cards_button(scene, game))
    hosting, joining = [], []
    if game.options.timer is None and game.options.reports is Reports.TURN:
        hosting.append(scene.move_button(Label.STOP_WAITING))
    if isinstance(last, news.RoundDealt):
        joining.append(scene.game_button(Label.WATCH))
        late = Label.DEAL_ME_IN if scene.view.deals_in else Label.JOIN_THE_NEXT_GAME
        joining.append(scene.game_button(late))
        hosting.append(scene.game_button(Label.HOSTS_MENU))
    return [
        [Button(label, url=voice.link(), style="primary"), *scene.to_the_page],
        asking,
        last_round_button(scene) if game.would_finish else [],
        joining,
        hosting,
    ]
