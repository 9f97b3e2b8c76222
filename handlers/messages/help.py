"""/help: one screen that fits the moment, with the rest behind sections."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TypeAlias

from handlers.messages.buttons import Label, in_rows, plain_button
from handlers.messages.guide import in_a_group, typing_help
from handlers.messages.options import option_help
from handlers.messages.speech.voice import Voice, bold, lines, paragraphs
from infra.telegram import Keyboard

Summaries: TypeAlias = Mapping[str, str]
"""Commands, and a line about each."""


class Section(StrEnum):
    """Each is typed by its word or its title, in any language."""

    PLAYING = "playing"
    GROUP = "group"
    HOST = "host"
    OPTIONS = "options"
    SETTINGS = "settings"


def section_titles(voice: Voice) -> dict[Section, str]:
    return {
        Section.PLAYING: voice.t("Playing"),
        Section.GROUP: voice.t("In a group"),
        Section.HOST: voice.t("For the host and admins"),
        Section.OPTIONS: voice.t("Game options"),
        Section.SETTINGS: voice.t("Your settings"),
    }


def section_words(voice: Voice) -> dict[Section, str]:
    return {
        # Translators: this and the next four are one word each, typed after /help.
        Section.PLAYING: voice.t("playing"),
        Section.GROUP: voice.t("group"),
        Section.HOST: voice.t("host"),
        Section.OPTIONS: voice.t("options"),
        Section.SETTINGS: voice.t("settings"),
    }


def first_screen(voice: Voice, commands: Summaries, *, in_game: bool, is_idle: bool) -> str:
    more = voice.t(
        "For more, add one of these to /help: {sections}.",
        sections=voice.series(section_words(voice).values()),
    )
    advice = typing_help(voice) if in_game else in_a_group(voice) if is_idle else ""
    return paragraphs(_listed(commands), advice, more)


def section_text(voice: Voice, section: Section, commands: Summaries) -> str:
    title = bold(section_titles(voice)[section])
    match section:
        case Section.PLAYING:
            return f"{lines(title, _listed(commands))}\n\n{typing_help(voice)}"
        case Section.OPTIONS:
            example = voice.t("For example: /new limit=33 timer=2m")
            presets = voice.t(
                "Or one word after /new: classic for the rules in the box, quick for one round, "
                "or in this chat easy, normal or hard."
            )
            return lines(title, example, presets, *option_help(voice).values())
        case Section.GROUP | Section.HOST:
            return lines(title, _listed(commands, f"@{voice.bot_name}"))
    return lines(title, _listed(commands))


def sections_keyboard(voice: Voice, but: Section | None = None) -> Keyboard:
    titles = section_titles(voice).items()
    buttons = [plain_button(title, "help", section) for section, title in titles if section != but]
    file = [[Label.ROUND_AS_A_FILE.button(voice)]] if but is Section.GROUP else []
    return in_rows(buttons, 2) + file


def _listed(commands: Summaries, suffix: str = "") -> str:
    return lines(*(f"/{name}{suffix} - {line}" for name, line in commands.items()))
