"""One of each kind of call that the bot makes to Telegram, in the operator's own chat."""

from functools import partial
from random import Random

from telegram import BotCommandScopeAllPrivateChats

from cli.trial.step import Failed, NotTried, Step, Trial
from engine.computer.position import Level
from engine.options import Options
from engine.table.actions import Actor, Begin, Open
from engine.table.state import Table
from engine.table.step import step
from engine.table.views import view_of
from handlers.chat.commands.ask import hand_reply
from handlers.delivery.pictures import send_under
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, bold, plain
from handlers.messages.story.batches import Picture
from handlers.stored.stored_table import Chat, Person
from handlers.venues import BY_INVITATION, TableKey
from infra.faults import classified
from infra.telegram import Button, Message

# No game is ever played there, so a tap on one of these hands changes nothing.
NOWHERE = TableKey.numbered(BY_INVITATION, 0)
# A second of silence: MP3 frames, each a header and no sound.
SILENCE = (bytes.fromhex("fffb9064") + bytes(413)) * 40
_OPEN_THE_CHAT = "Send /start to @{bot}, unblock it if need be, and check SIXTAKES_OPERATOR."


def _hand(
    trial: Trial, language: str = "en", timer: int | None = None
) -> tuple[Message, Picture | None]:
    me, now, table = trial.to.chat, trial.bot.now(), Table()
    for action in (Open(me, Options(timer=timer)), Begin(Actor(me), rivals=Level.NORMAL)):
        table, _ = step(table, action, now, Random(0))
    voice = Voice.for_person(trial.bot.telegram.username, {me: Person("Doctor", language)}, me)
    reply = hand_reply(Scene(voice, NOWHERE, Chat(owner=me), view_of(table, me)), now)
    return Message(voice.finish(reply.text), reply.keyboard, silent=True), reply.picture


async def _send(trial: Trial, message: Message, picture: Picture | None = None) -> int:
    trial.needs("plain message")
    sent = await send_under(trial.bot, picture, partial(trial.bot.telegram.send, trial.to, message))
    return sent.id


async def plain_message(trial: Trial) -> None:
    text = f"{bold('A checkup')}\nThe next few messages are trials, and will be deleted."
    trial.kept["plain message"] = (await trial.bot.telegram.send(trial.to, Message(text))).id


async def hand_with_picture(trial: Trial) -> None:
    sent = await _send(trial, *_hand(trial))
    if "photo" not in trial.shown():
        raise Failed("the picture could not be drawn")
    trial.kept["picture"] = sent


async def picture_by_id(trial: Trial) -> None:
    trial.needs("picture")
    await _send(trial, *_hand(trial))
    if "photo" not in trial.shown() or trial.recorder.calls[-1].has_upload:
        raise Failed("Telegram gave no file_id for the first")


async def edit_of_text(trial: Trial) -> None:
    message = Message(f"{bold('A checkup')}\nThis message has been edited.")
    await trial.bot.telegram.edit(trial.to.chat, trial.needs("plain message"), message)


async def edit_of_caption(trial: Trial) -> None:
    message, _ = _hand(trial)
    edited = message._replace(html=f"{message.html}\n\nThis caption has been edited.")
    await trial.bot.telegram.edit_caption(trial.to.chat, trial.needs("picture"), edited)


async def deadline(trial: Trial) -> None:
    await _send(trial, _hand(trial, timer=3600)[0])
    if not any(each["type"] == "date_time" for each in trial.shown().get("entities", ())):
        raise Failed("it shows as UTC, and not in the reader's own time")


async def arabic(trial: Trial) -> None:
    message, _ = _hand(trial, "ar")
    await _send(trial, message)
    letters = partial(filter, str.isalnum)  # Telegram may drop a mark of direction.
    if list(letters(trial.shown()["text"])) != list(letters(plain(message.html))):
        raise Failed("the text came back changed")


async def file(trial: Trial) -> None:
    trial.needs("plain message")
    await trial.bot.telegram.send_file(
        trial.to, Message("A file"), "trial.csv", b"card,ducks\n55,7"
    )


async def voice_note(trial: Trial) -> None:
    trial.needs("plain message")
    message = Message("A silent voice note", silent=True)
    await trial.bot.telegram.send_voice(trial.to, message, SILENCE)
    if note := trial.shown().get("voice"):  # The bot only ever passes one on, by its id.
        await trial.bot.telegram.send_voice(trial.to, message, note["file_id"])


async def reply(trial: Trial) -> None:
    earlier = trial.needs("plain message")
    await trial.bot.telegram.read_by_replying(trial.to, earlier, Message("A reply"))
    if "reply_to_message" not in trial.shown():
        raise Failed("the earlier message did not come back with it")


async def live_tables_button(trial: Trial) -> None:
    if not (address := trial.bot.page_links.button_to(NOWHERE)):
        raise NotTried("The live table is off.")
    await _send(trial, Message("A button", [[Button("Live table", app=address)]], silent=True))


async def deletion(trial: Trial) -> None:
    await trial.bot.telegram.delete(
        trial.to.chat, await _send(trial, Message("To delete", silent=True))
    )


async def sweep(trial: Trial) -> None:
    sent = [await _send(trial, Message(f"To sweep: {n}", silent=True)) for n in (1, 2)]
    await trial.bot.telegram.sweep(trial.to.chat, sent)


async def about_a_chat(trial: Trial) -> None:
    trial.needs("plain message")
    await trial.bot.telegram.is_forum(trial.to.chat)


async def about_a_member(trial: Trial) -> None:
    trial.needs("plain message")
    await trial.bot.telegram.has_left(trial.to.chat, trial.to.chat)


async def about_admins(trial: Trial) -> None:
    trial.needs("plain message")
    await trial.bot.telegram.admins(trial.to.chat)


async def menus(trial: Trial) -> None:
    """Only read, since the bot has written them if they are there."""
    client = trial.bot.telegram.client
    with classified():
        shown = (
            await client.get_my_commands(BotCommandScopeAllPrivateChats()),
            (await client.get_my_description()).description,
            (await client.get_my_short_description()).short_description,
        )
    if not all(shown):
        raise Failed("some have not been written")


STEPS = (
    Step("A plain message", plain_message, _OPEN_THE_CHAT),
    Step("A hand with its picture", hand_with_picture),
    Step("The picture again, by its file_id", picture_by_id),
    Step("An edit of a text", edit_of_text),
    Step("An edit of a caption", edit_of_caption),
    Step("A deadline", deadline),
    Step("A hand in Arabic", arabic),
    Step("A file", file),
    Step(
        "A voice note", voice_note, "If your privacy settings forbid voice messages, ignore this."
    ),
    Step("A reply that reads an earlier message", reply),
    Step(
        "The live table's button", live_tables_button, "Check the address in SIXTAKES_PUBLIC_URL."
    ),
    Step("A deletion", deletion),
    Step("A sweep", sweep),
    Step("Asking about a chat", about_a_chat),
    Step("Asking about a member", about_a_member, is_for_groups=True),
    Step("Asking for a group's admins", about_admins, is_for_groups=True),
    Step("Asking what updates wait", lambda trial: trial.bot.telegram.backlog()),
    Step("The menus and descriptions", menus, "Wait a few minutes, then restart or deploy again."),
)
