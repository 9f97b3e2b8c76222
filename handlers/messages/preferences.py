"""A person's and a group's own settings, in words and as buttons."""

from handlers.languages import languages, name_in_english
from handlers.messages.buttons import Label, in_rows, plain_button
from handlers.messages.guide import add_link, in_a_group, typing_help
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, bold, lines
from handlers.stored.group import Group
from infra.telegram import Button, Keyboard, Message


def ways_keyboard(voice: Voice, *, finds: bool) -> Keyboard:
    anyone = [Label.FIND_PLAYERS.button(voice)] if finds else []
    return [
        [Label.PLAY_THE_COMPUTER.button(voice, style="primary")],
        [Label.INVITE_FRIENDS.button(voice), *anyone],
        [Button(Label.ADD_TO_A_GROUP.text(voice), url=add_link(voice))],
    ]


def welcome_keyboard(voice: Voice, *, finds: bool) -> Keyboard:
    last = [_reader_button(voice), Label.LEARN.button(voice)]
    return [*ways_keyboard(voice, finds=finds), last]


def preferences(voice: Voice) -> str:
    t = voice.t
    return lines(
        bold(t("Your settings")),
        t("Language: {language}. /language changes it.", language=voice.language_name),
        _mode(voice),
        "" if voice.reader else pictures_text(voice),
    )


def preferences_keyboard(voice: Voice) -> Keyboard:
    mode = Label.FULL_MODE if voice.brief else Label.BRIEF_MODE
    pictures = Label.PICTURES_OFF if voice.pictures else Label.PICTURES_ON
    return [
        [_reader_button(voice), (mode if voice.brief or voice.reader else pictures).button(voice)],
        [Label.LANGUAGE.button(voice), Label.PRIVACY.button(voice)],
    ]


def pictures_text(voice: Voice) -> str:
    if voice.pictures:
        return voice.t(
            "Your hand comes under the table's picture. For text alone: /options pictures=off"
        )
    return voice.t("Your hand comes as text alone. For the picture too: /options pictures=on")


def reader_text(voice: Voice) -> str:
    if voice.brief:
        return lines(_mode(voice), voice.t("L or /last reads the whole last turn."))
    if not voice.reader:
        return _mode(voice)
    return lines(_mode(voice), typing_help(voice), in_a_group(voice))


def brief_offer(voice: Voice) -> Message:
    text = voice.t("Once you know the game, /reader brief tells each turn in far fewer words.")
    return Message(voice.finish(text), [[Label.BRIEF_MODE.button(voice)]], silent=True)


def page_offer(scene: Scene) -> Message:
    """With a link where there is one, since not every screen reader announces a button."""
    voice = scene.voice
    text = voice.t(
        "The Live table button opens this game as a page with sounds, "
        "where arrows walk your hand and one key says each fact."
    )
    link = scene.links.link_to(scene.key)
    return Message(voice.finish(lines(text, link)), [scene.to_the_page], silent=True)


def _mode(voice: Voice) -> str:
    if voice.brief:
        return voice.t("Brief mode is on. /reader on tells everything in full.")
    if voice.reader:
        return voice.t("Screen-reader mode is on. /reader turns it off.")
    return voice.t("Screen-reader mode is off. /reader turns it on.")


def language_label(language: str) -> str:
    """With its English name, since a screen reader skips a script for which it has no voice."""
    names = name_in_english(language), Voice("", language).language_name
    return ", ".join(dict.fromkeys(names))


def language_question(voice: Voice) -> str:
    question = voice.t("Which language? Tap one, or send /language with its code.")
    choices = (f"{language_label(code)}: {code}" for code in _current_first(voice))
    return lines(question, *map(voice.verbatim, choices))


def _current_first(voice: Voice) -> list[str]:
    return sorted(languages(), key=lambda code: code != voice.language)


def language_keyboard(voice: Voice) -> Keyboard:
    named = [plain_button(language_label(code), "language", code) for code in _current_first(voice)]
    follow = [] if voice.in_group else [[Label.FOLLOW_TELEGRAM.button(voice)]]
    return in_rows(named, 2) + follow


def group_settings(voice: Voice, group: Group, topic: int | None) -> str:
    t = voice.t
    if group.only_topic is None:
        where = t("Games open in any topic. To keep them here: /settings topic=here")
    elif group.only_topic == (topic or 0):
        where = t("Games open only here. To allow any topic: /settings topic=any")
    else:
        where = t("Games open only in another topic. To allow any: /settings topic=any")
    return lines(
        t("Only admins open games. To let anyone: /settings new=anyone")
        if group.admins_only
        else t("Anyone opens games. To let only admins: /settings new=admins"),
        where,
    )


def group_settings_keyboard(voice: Voice) -> Keyboard:
    return [
        [Label.ANYONE_OPENS.button(voice), Label.ONLY_ADMINS_OPEN.button(voice)],
        [Label.ANY_TOPIC.button(voice), Label.ONLY_THIS_TOPIC.button(voice)],
        [Label.BAN_A_PLAYER.button(voice), Label.LIFT_A_BAN.button(voice)],
        [Label.SEASON.button(voice), Label.LANGUAGE.button(voice)],
    ]


def _reader_button(voice: Voice) -> Button:
    return (Label.LEAVE_READER_MODE if voice.reader else Label.READER_MODE).button(voice)
