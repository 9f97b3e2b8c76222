"""What a message about one table is written from."""

from dataclasses import dataclass

from engine.players import PlayerId
from engine.table.endings import make_a_game
from engine.table.views import View
from handlers.links import Invitation, PageLinks
from handlers.messages import daily
from handlers.messages.buttons import ButtonData, Label
from handlers.messages.speech.voice import Voice
from handlers.stored.repository import DAY
from handlers.stored.season import Season
from handlers.stored.stored_table import Chat, DailyResult
from handlers.venues import Door, TableKey, Venue
from infra.telegram import Button

_SUPERGROUP_IDS = 10**12
NO_PAGE = PageLinks()


@dataclass(frozen=True)
class Scene:
    voice: Voice
    key: TableKey
    chat: Chat
    view: View
    secret: int = 0
    """That of the table's link."""
    seasons: tuple[Season, ...] = ()
    """Those whose end is to be told."""
    links: PageLinks = NO_PAGE
    daily_result: DailyResult | None = None

    @property
    def venue(self) -> Venue:
        return self.key.venue

    @property
    def is_one_of_several(self) -> bool:
        """Whether a listener in brief mode sits at another table too."""
        me = self.voice.people.get(self.voice.listener or 0)
        return me is None or me.at_several

    @property
    def is_host(self) -> bool:
        """Whether the reader may see the host's controls. In a group, everyone does."""
        stage = self.view.stage
        return self.voice.in_group or (stage is not None and stage.host == self.voice.listener)

    @property
    def may_pause(self) -> bool:
        return self.is_host or (self.venue.anyone_pauses and self.view.hand is not None)

    @property
    def may_return(self) -> bool:
        """Whether the reader has left, and can still undo that."""
        return self.view.game is not None and self.voice.listener in self.view.game.may_return

    @property
    def could_undo_leaving(self) -> bool:
        """If the game would end without the reader, no button should make that a slip."""
        game, me = self.view.game, self.voice.listener
        return bool(game and self.view.hand) and make_a_game(
            [player for player in (game.players if game else ()) if player != me]
        )

    @property
    def table_name(self) -> str:
        voice = self.voice
        match self.venue.door:
            case Door.NONE if self.venue.is_daily:
                game = self.view.game or self.view.result
                return daily.title(voice, game.began_at // DAY) if game else voice.t("Daily deal")
            case Door.NONE:
                return voice.t("Against the computer")
            case Door.SEARCH:
                return voice.t("Public table")
            case Door.LINK:
                return voice.t("{name}'s table", name=voice.third_person(self._senior))
        group = voice.quote_title(self.chat.title)
        return (
            voice.t("{group}, table {n}", group=group, n=self.key.part) if self.key.part else group
        )

    @property
    def _senior(self) -> PlayerId:
        """Its opener, or once they are forgotten, whoever has been there longest."""
        if self.chat.owner in self.voice.people:
            return self.chat.owner
        view = self.view
        if view.game:
            present = [score.player for score in view.game.scores if not score.left]
        elif view.lobby:
            present = list(view.lobby.players)
        else:
            standings = view.result.standings if view.result else ()
            present = [each.player for each in standings if not each.left]
        return min(self.voice.people, key=lambda player: player not in present, default=1)

    @property
    def join_link(self) -> str:
        is_invitation = self.venue.door is Door.LINK
        return self.voice.link(
            f"join_{Invitation(self.key, self.secret) if is_invitation else self.key}"
        )

    @property
    def group_link(self) -> str | None:
        """Only a supergroup has one. It must name a message, so it names one past the end."""
        if (supergroup := -self.chat.id - _SUPERGROUP_IDS) <= 0:
            return None
        topic = f"/{self.chat.topic}" if self.chat.topic else ""
        return f"https://t.me/c/{supergroup}{topic}/999999999"

    @property
    def to_the_page(self) -> list[Button]:
        """A keyboard's row, which is empty where the live table cannot be opened."""
        label = Label.LIVE_TABLE.text(self.voice)
        if self.voice.in_group:
            return [Button(label, url=link)] if (link := self.links.link_to(self.key)) else []
        return [Button(label, app=url)] if (url := self.links.button_to(self.key)) else []

    def button(
        self, label: Label | str, command: str = "", argument: object = "", style: str | None = None
    ) -> Button:
        """A button that works for whatever game the table has when it is tapped."""
        return ButtonData(command, self.key, argument=str(argument)).button(
            self.voice, label, style
        )

    def game_button(
        self, label: Label | str, command: str = "", argument: object = "", style: str | None = None
    ) -> Button:
        """A button that works only for this game."""
        game = self.view.stage.id if self.view.stage else 0
        data = ButtonData(command, self.key, game, argument=str(argument))
        return data.button(self.voice, label, style)

    def move_button(
        self, label: Label | str, command: str = "", argument: object = "", style: str | None = None
    ) -> Button:
        """A button that works only until the table moves on from this prompt."""
        game = self.view.game
        assert game is not None
        data = ButtonData(command, self.key, game.id, game.prompt, str(argument))
        return data.button(self.voice, label, style)
