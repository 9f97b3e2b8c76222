"""Keeping someone out of a group's games: /ban and /unban."""

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.refusals import Refusal, Why
from handlers.chat import typed
from handlers.chat.finding import table_of, with_parts
from handlers.chat.hosted import require_admin
from handlers.chat.replies import EarlyReply, Manner, Reply
from handlers.chat.request import Request
from handlers.chat.voices import voice_for
from handlers.messages.buttons import plain_button
from handlers.messages.speech.names import told_apart
from handlers.messages.speech.spelling import normal
from handlers.messages.speech.voice import Voice, lines
from handlers.stored.group import MOST_BANNED, Group, ban_mark
from handlers.stored.once import once, took_effect
from handlers.stored.stats import CAREERS
from handlers.tables import service
from handlers.tables.caller import Caller
from handlers.tables.operations import Decline, Interrupt

# More would not fit under one message. The others can be named, or replied to.
MOST_LISTED = 50


async def ban(request: Request) -> Reply:
    await require_admin(request)
    bot, home, voice = (
        request.bot,
        await request.lookups.home(),
        await voice_for(request, for_chat=True),
    )
    player, name = await _whom_to_ban(request, voice)
    mark = ban_mark(home.id, player)

    def add(group: Group) -> Group:
        if mark not in group.banned and len(group.banned) >= MOST_BANNED:
            full = voice.t("A group can ban {most} people. /unban makes room.", most=MOST_BANNED)
            raise EarlyReply(voice, full)
        return replace(group.without_notifying([player]), banned={**group.banned, mark: name})

    # First, so that /forget can find their name there.
    await CAREERS.update(
        bot, player, lambda old: replace(old, groups=tuple(dict.fromkeys((*old.groups, home.id))))
    )
    home = await request.lookups.update_group(once(request.id, add))
    for key in home.tables if mark in home.group.banned else ():
        await service.act(bot, key, Caller(), Interrupt())
        await service.act(bot, key, Caller(request.id), Decline(player, is_banned=True))
    text = voice.t("{name} is banned from this group's games.", name=_shown(voice, name))
    return Reply(voice, text, Manner.MESSAGE)


async def unban(request: Request) -> Reply | None:
    await require_admin(request)
    (home, group), voice = await request.lookups.home(), await voice_for(request, for_chat=True)
    if took_effect(group.updates, request.id):
        return None
    if not group.banned:
        return Reply(voice, voice.t("Nobody is banned here."))
    if request.replied_to and not request.argument:
        mark = ban_mark(home, request.replied_to.id)
    else:
        mark = _chosen(request, voice, group.banned)
    if mark not in group.banned:
        return Reply(voice, voice.t("That person is not banned."))

    def lift(old: Group) -> Group:
        return replace(
            old, banned={other: name for other, name in old.banned.items() if other != mark}
        )

    await request.lookups.update_group(once(request.id, lift))
    text = voice.t("{name} is no longer banned.", name=_shown(voice, group.banned[mark]))
    return Reply(voice, text, Manner.MESSAGE)


async def _whom_to_ban(request: Request, voice: Voice) -> tuple[PlayerId, str]:
    if (author := request.replied_to) and author.id != request.sender.id and not request.argument:
        return author.id, author.name
    whole = await service.look(request.bot, await table_of(request), None)
    tables = (*await with_parts(request, [whole]), whole)
    people = {player: person for table in tables for player, person in table.people.items()}
    names = {
        player: person.name for player, person in people.items() if player != request.sender.id
    }
    player = _chosen(request, voice, names)
    if player not in names:
        raise Refusal(Why.STALE)
    return player, names[player]


def _chosen(request: Request, voice: Voice, names: dict[int, str]) -> int:
    """By a button or a name. Raises the question otherwise."""
    if request.tap and (number := typed.number(request.argument)):
        return number
    # No numbers to type, since the list shifts as people come and go.
    labels = told_apart({n: name or voice.t("Player") for n, name in names.items()}, reserved=set())
    for number, label in labels.items():
        if request.argument and request.argument == normal(label):
            return number
    listed = dict(list(labels.items())[-MOST_LISTED:])
    question = voice.t(
        "Who? Tap them, add their name to /{command}, or send it as a reply to their message.",
        command=request.command,
    )
    keyboard = [[plain_button(label, request.command, str(n))] for n, label in listed.items()]
    raise EarlyReply(
        voice, lines(question, voice.series(map(voice.quote, listed.values()))), keyboard
    )


def _shown(voice: Voice, name: str) -> str:
    return voice.quote(name) or voice.t("Player")
