"""Keeping someone out of a group's games: /ban and /unban."""

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.actions import Actor
from engine.table.refusals import Refusal, Why
from handlers.chat.host_rights import require_admin
from handlers.chat.parse import typed
from handlers.chat.replies import EarlyReply, Manner, Reply, voice_for
from handlers.chat.request import Request
from handlers.chat.which_person import pointed_at
from handlers.chat.which_table import table_of, with_parts
from handlers.messages.buttons import plain_button
from handlers.messages.speech.names import labels_of
from handlers.messages.speech.spelling import normal
from handlers.messages.speech.voice import Voice, lines
from handlers.records.roster import enrol
from handlers.stored.group import MOST_BANNED, Group, ban_mark
from handlers.stored.league import Member, Members, members_of
from handlers.stored.once import once, took_effect
from handlers.tables import service
from handlers.tables.caller import THE_BOT, Caller
from handlers.tables.changes.operations import Decline, Interrupt

# More would not fit under one message. The others can be named, or replied to.
MOST_LISTED = 50


async def ban(request: Request) -> Reply:
    await require_admin(request)
    bot, home = request.bot, await request.lookups.home()
    voice = await voice_for(request, for_chat=True)
    player, member = await _whom_to_ban(request, voice, await members_of(bot, home.id))
    # First, so that /forget can find their name here.
    name = labels_of(await enrol(bot, home.id, player, member))[player]
    mark = ban_mark(home.id, player)

    def add(group: Group) -> Group:
        if mark not in group.banned and len(group.banned) >= MOST_BANNED:
            full = voice.t("A group can ban {most} people. /unban makes room.", most=MOST_BANNED)
            raise EarlyReply(voice, full)
        return replace(group.without_notifying([player]), banned={**group.banned, mark: name})

    home = await request.lookups.update_group(once(request.id, add))
    for key in home.tables if mark in home.group.banned else ():
        await service.act(bot, key, THE_BOT, Interrupt())
        removal = Decline(player, Actor(request.caller.id, is_admin=True))
        await service.act(bot, key, Caller(request.id, is_bot=True), removal)
    text = voice.t("{name} is banned from this group's games.", name=voice.quote_name(name))
    return Reply(voice, text, Manner.MESSAGE)


async def unban(request: Request) -> Reply | None:
    await require_admin(request)
    (home, group), voice = await request.lookups.home(), await voice_for(request, for_chat=True)
    if took_effect(group.updates, request.id):
        return None
    if not group.banned:
        return Reply(voice, voice.t("Nobody is banned here."))
    members = await members_of(request.bot, home)
    labels = {ban_mark(home, player): label for player, label in labels_of(members).items()}
    names = {mark: labels.get(mark, name) for mark, name in group.banned.items()}
    marks = {ban_mark(home, player): player for player in members}
    named = _named(request, voice, names)
    player = pointed_at(request, voice, members, marks.get(named or 0))
    mark = ban_mark(home, player) if player else None if named in marks else named
    if mark is None:
        raise _question(request, voice, names)
    if mark not in group.banned:
        return Reply(voice, voice.t("That person is not banned."))

    def lift(old: Group) -> Group:
        return replace(
            old, banned={other: name for other, name in old.banned.items() if other != mark}
        )

    await request.lookups.update_group(once(request.id, lift))
    text = voice.t("{name} is no longer banned.", name=voice.quote_name(names[mark]))
    return Reply(voice, text, Manner.MESSAGE)


async def _whom_to_ban(request: Request, voice: Voice, members: Members) -> tuple[PlayerId, Member]:
    whole = await service.look(request.bot, await table_of(request), request.caller)
    tables = (*await with_parts(request, [whole]), whole)
    here = {
        p: Member(each.name, handle=each.handle) for t in tables for p, each in t.people.items()
    }
    given = {each.id: each.as_member for each in (request.replied_to, request.mentioned) if each}
    known = members | {p: each for p, each in here.items() if p not in members} | given
    labels = labels_of(known)
    names = {player: labels[player] for player in here if player != request.sender.id}
    player = pointed_at(request, voice, known, _named(request, voice, names))
    if player in (None, request.sender.id):
        raise _question(request, voice, names)
    if player not in known:
        raise Refusal(Why.STALE)
    return player, known[player]


def _named(request: Request, voice: Voice, names: dict[int, str]) -> int | None:
    """By a button or a name. There are no numbers to type, since the list shifts."""
    if request.tap and (number := typed.number(request.argument)):
        return number
    labels = voice.labels(names).items()
    return next((n for n, label in labels if request.argument == normal(label) != ""), None)


def _question(request: Request, voice: Voice, names: dict[int, str]) -> EarlyReply:
    labels = voice.labels(names)
    listed = dict(list(labels.items())[-MOST_LISTED:])
    question = voice.t(
        "Who? Tap them, add their name to /{command}, or send it as a reply to their message.",
        command=request.command,
    )
    keyboard = [[plain_button(label, request.command, str(n))] for n, label in listed.items()]
    return EarlyReply(
        voice, lines(question, voice.series(map(voice.quote, listed.values()))), keyboard
    )
