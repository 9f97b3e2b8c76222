"""What a button says, and what it carries: a command, and the table, game and prompt it is for.

Buttons stay in chats for ever, so this format and the commands in it never change. Anyone can
forge the data, so it says only what is asked for, and never who asks.
"""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple, Self
from urllib.parse import quote, urlencode

from handlers.messages.speech.voice import Voice
from handlers.venues import TableKey
from infra.telegram import Button


class Label(Enum):
    """A button's words, and the command that they mean, whether tapped or typed."""

    FOLLOW_TELEGRAM = (lambda t: t("Follow my Telegram setting")), "language auto"
    PLAY_THE_COMPUTER = (lambda t: t("Play the computer")), "new"
    INVITE_FRIENDS = (lambda t: t("Invite friends")), "invite"
    SHARE_THE_LINK = (lambda t: t("Share the link")), "invite link"
    NEW_LINK = (lambda t: t("New link")), "invite new"
    NO_THANKS = (lambda t: t("No, thanks")), "invite off"
    FIND_PLAYERS = (lambda t: t("Find players")), "find"
    WAIT_ON = (lambda t: t("Wait on")), "find"
    TELL_ME_LATER = (lambda t: t("Tell me when someone looks")), "find notify"
    STOP_LOOKING = (lambda t: t("Stop looking")), "find off"
    WATCH = (lambda t: t("Watch")), "watch"
    STOP_WATCHING = (lambda t: t("Stop watching")), "watch off"
    NEW_GAME = (lambda t: t("New game")), "new"
    PLAY_AGAIN = (lambda t: t("Play again")), "again"
    ADD_TO_A_GROUP = (lambda t: t("Add to a group")), "help group"
    GO_TO_THE_GROUP = (lambda t: t("Go to the group")), "help group"
    RULES = (lambda t: t("Rules")), "rules"
    # Learning
    LEARN = (lambda t: t("Learn")), "learn"
    SHOW_THE_ANSWER = (lambda t: t("Show the answer")), "try answer"
    NEXT = (lambda t: t("Next")), "try next"
    JUDGE_A_MOVE = (lambda t: t("Judge a move")), "hint which"
    DAILY_DEAL = (lambda t: t("Daily deal")), "daily"
    TRY_THE_DEAL_AGAIN = (lambda t: t("Try the deal again")), "daily again"
    YESTERDAYS_BEST = (lambda t: t("Yesterday's best")), "daily yesterday"
    SHARE = (lambda t: t("Share")), "daily"
    # The lobby
    JOIN = (lambda t: t("Join")), "join"
    JOIN_THE_NEXT_GAME = (lambda t: t("Join the next game")), "join"
    DEAL_ME_IN = (lambda t: t("Deal me in")), "join now"
    LEAVE = (lambda t: t("Leave")), "leave"
    START = (lambda t: t("Start")), "begin"
    EASY = (lambda t: t("Easy")), "begin easy"
    NORMAL = (lambda t: t("Normal")), "begin normal"
    HARD = (lambda t: t("Hard")), "begin hard"
    QUICK_GAME = (lambda t: t("Quick game: one round")), "quick"
    OPTIONS = (lambda t: t("Options")), "options"
    LENGTH = (lambda t: t("Length")), "panel length"
    VARIANTS = (lambda t: t("Variants")), "panel variants"
    OTHER_OPTIONS = (lambda t: t("Other options")), "panel others"
    ALL_OPTIONS = (lambda t: t("All options")), "panel on"
    CLOSE_OPTIONS = (lambda t: t("Close options")), "panel off"
    ADD_COMPUTER = (lambda t: t("Add computer")), "bot"
    ADD_EASY_COMPUTER = (lambda t: t("Add easy computer")), "bot easy"
    ADD_HARD_COMPUTER = (lambda t: t("Add hard computer")), "bot hard"
    REMOVE_COMPUTER = (lambda t: t("Remove computer")), "kick computer"
    # A hand
    PICK_MY_CARD = (lambda t: t("Pick my card")), "hand"
    OPEN_MY_HAND = (lambda t: t("Open my hand")), "hand"
    LIVE_TABLE = (lambda t: t("Live table")), "hand"
    LAST_TURN = (lambda t: t("Last turn")), "last"
    ROWS = (lambda t: t("Rows")), "rows"
    WHO_PLAYED = (lambda t: t("Who played")), "who"
    SCORES = (lambda t: t("Scores")), "scores"
    UNSEEN_CARDS = (lambda t: t("Unseen cards")), "cards"
    HINT = (lambda t: t("Hint")), "hint"
    WHO_HOLDS_WHAT = (lambda t: t("Who holds what")), "cards"
    FINISH_MY_DRAFT = (lambda t: t("Finish my draft")), "auto draft"
    REVIEW = (lambda t: t("Review")), "review"
    I_AM_BACK = (lambda t: t("I am back")), "back"
    SAY = (lambda t: t("Say")), "say"
    MORE = (lambda t: t("More")), "menu"
    STEP_OUT = (lambda t: t("Step out")), "auto"
    LAST_ROUND = (lambda t: t("Make this the last round")), "finish"
    SEND_IT = (lambda t: t("Send it")), "yes"
    MUTE_TALK = (lambda t: t("Mute talk")), "say off"
    HEAR_TALK = (lambda t: t("Hear talk")), "say on"
    # The host
    TIMER = (lambda t: t("Timer")), "panel timer"
    START_BY_HAND = (lambda t: t("Start: by hand")), "set start=off"
    HOSTS_MENU = (lambda t: t("Host's menu")), "menu"
    POST_THE_LOBBY_AGAIN = (lambda t: t("Post the lobby again")), "lobby"
    STOP_WAITING = (lambda t: t("Stop waiting")), "skip"
    PAUSE = (lambda t: t("Pause")), "pause"
    RESUME = (lambda t: t("Resume")), "resume"
    REMOVE_A_PLAYER = (lambda t: t("Remove a player")), "kick"
    CHANGE_THE_HOST = (lambda t: t("Change the host")), "host"
    STOP_THE_GAME = (lambda t: t("Stop the game")), "stop"
    GROUP_SETTINGS = (lambda t: t("Group settings")), "settings"
    ANYONE_OPENS = (lambda t: t("Anyone opens games")), "settings new=anyone"
    ONLY_ADMINS_OPEN = (lambda t: t("Only admins open games")), "settings new=admins"
    ANY_TOPIC = (lambda t: t("Any topic")), "settings topic=any"
    ONLY_THIS_TOPIC = (lambda t: t("Only this topic")), "settings topic=here"
    BAN_A_PLAYER = (lambda t: t("Ban a player")), "ban"
    LIFT_A_BAN = (lambda t: t("Lift a ban")), "unban"
    START_A_SEASON = (lambda t: t("Start a season")), "season start"
    END_THE_SEASON = (lambda t: t("End the season")), "season end"
    # Afterwards
    SEASON = (lambda t: t("Season")), "season"
    RESULTS_AS_A_FILE = (lambda t: t("Results as a file")), "results"
    NOTIFY_ME_ALWAYS = (lambda t: t("Notify me always")), "notify always"
    STOP_NOTIFYING = (lambda t: t("Stop notifying")), "notify off"
    TOP_PLAYERS = (lambda t: t("Top players")), "top"
    MY_RECORD = (lambda t: t("My record")), "stats"
    NOTIFY_ME_NEXT_TIME = (lambda t: t("Notify me next time")), "notify"
    ROUND_AS_A_FILE = (lambda t: t("Round as a file")), "record"
    # One's own
    READER_MODE = (lambda t: t("Screen-reader mode")), "reader on"
    FULL_MODE = (lambda t: t("Full mode")), "reader on"
    BRIEF_MODE = (lambda t: t("Brief mode")), "reader brief"
    LEAVE_READER_MODE = (lambda t: t("Leave screen-reader mode")), "reader off"
    PICTURES_ON = (lambda t: t("Turn pictures on")), "options pictures=on"
    PICTURES_OFF = (lambda t: t("Turn pictures off")), "options pictures=off"
    LANGUAGE = (lambda t: t("Language")), "language"
    PRIVACY = (lambda t: t("Privacy")), "privacy"
    FEEDBACK = (lambda t: t("Feedback")), "feedback"
    MY_DATA = (lambda t: t("My data")), "mydata"
    FORGET_ME = (lambda t: t("Forget me")), "forget"
    # Only asks: typed words belong to no one question.
    ERASE_EVERYTHING = (lambda t: t("Erase everything")), "forget"
    KEEP_IT_ALL = (lambda t: t("Keep it all")), "forget no"

    def __init__(self, words: Callable[[Callable[[str], str]], str], meaning: str) -> None:
        self._words, self.meaning = words, meaning

    def text(self, voice: Voice) -> str:
        return self._words(voice.t)

    def button(self, voice: Voice, argument: str = "", style: str | None = None) -> Button:
        """One that belongs to no table. A `Scene` makes those that do."""
        return ButtonData("", argument=argument).button(voice, self, style)


class ButtonData(NamedTuple):
    command: str
    table: TableKey | None = None
    game: int | None = None
    prompt: int | None = None
    argument: str = ""

    def __str__(self) -> str:
        game, prompt = ("" if n is None else f"{n:x}" for n in (self.game, self.prompt))
        return f"{self.command}:{self.table or ''}:{game}:{prompt}:{self.argument}"

    @classmethod
    def parse(cls, data: str) -> Self:
        """Raises ValueError for data that no button of ours has."""
        command, table, game, prompt, argument = data.split(":", 4)
        return cls(
            command,
            TableKey.parse(table) if table else None,
            int(game, 16) if game else None,
            int(prompt, 16) if prompt else None,
            argument,
        )

    def button(self, voice: Voice, label: Label | str, style: str | None = None) -> Button:
        """A `Label` supplies the command and its argument, unless a tap has its own."""
        if isinstance(label, str):
            return Button(label, str(self), style=style)
        command, _, argument = (self.command or label.meaning).partition(" ")
        data = self._replace(command=command, argument=self.argument or argument)
        return Button(label.text(voice), str(data), style=style)


def plain_button(label: str, command: str, argument: str) -> Button:
    """For words that are not fixed. It belongs to no table, and means what typing it would."""
    return Button(label, str(ButtonData(command, argument=argument)))


def in_rows(buttons: list[Button], width: int) -> list[list[Button]]:
    return [buttons[first : first + width] for first in range(0, len(buttons), width)]


def share_link(url: str, text: str) -> str:
    """It opens Telegram's own list of chats to send this to."""
    return f"https://t.me/share/url?{urlencode({'url': url, 'text': text}, quote_via=quote)}"
