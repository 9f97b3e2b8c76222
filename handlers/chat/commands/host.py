"""Running a table, which its host and the group's admins may do."""

from collections.abc import Callable
from contextlib import suppress

from engine.computer.position import Level
from engine.options import QUICK_GAME, Changes
from engine.players import PlayerId, is_person
from engine.table import actions as do
from engine.table.refusals import Refusal, Why
from handlers.chat.commands.find import asked_to_wait
from handlers.chat.commands.join import seat_reply
from handlers.chat.host_rights import act_as_host, hosted_table, is_admin, is_lobby
from handlers.chat.parse import typed
from handlers.chat.parse.vocabulary import in_english
from handlers.chat.replies import EarlyReply, Manner, Reply, scene_for, voice_for
from handlers.chat.request import Request
from handlers.chat.which_person import pointed_at
from handlers.chat.which_table import act, table_of
from handlers.messages.controls import table_menu
from handlers.messages.scene import Scene
from handlers.messages.speech.spelling import normal
from handlers.messages.speech.voice import Voice, bold, lines
from handlers.messages.story.of_a_club import stalled_part
from handlers.tables.changes.operations import Visit
from handlers.tables.outcome import TableView
from handlers.venues import TableKey


async def begin(request: Request) -> Reply | None:
    return await _deal(request, {})


async def quick(request: Request) -> Reply | None:
    return await _deal(request, QUICK_GAME)


async def add_computer(request: Request) -> Reply | None:
    word, _, seated = request.argument.partition(" ")
    level = await _level(request, word if request.tap else request.argument)
    computers = typed.number(seated) if request.tap else None
    key = await hosted_table(request, is_lobby)
    outcome = await act_as_host(request, key, lambda by: do.AddComputer(by, level, computers))
    scene = await scene_for(request, outcome.view)
    if scene.view.lobby is None:
        return None
    name = scene.voice.name(scene.view.lobby.players[-1])
    return Reply(scene.voice, scene.voice.t("{name} has joined.", name=name), Manner.NOTE)


async def skip(request: Request) -> None:
    await act_as_host(request, await hosted_table(request, _is_running, numbered=True), do.Skip)


async def pause(request: Request) -> None:
    key = await hosted_table(request, _is_running, numbered=True, pauses=True)
    await act_as_host(request, key, do.Pause)


async def resume(request: Request) -> Reply | None:
    key = await hosted_table(
        request, lambda t: (game := t.game or t.split) and game.paused, numbered=True, pauses=True
    )
    visit = await act(request, key, Visit())
    has_arrived, parts = request.has_arrived or visit.arrived, visit.view.parts
    stalled = [n for n, part in enumerate(parts, 1) if part.all_away] if visit.view.split else []
    for number in stalled:
        if request.sender.id in parts[number - 1].players:
            has_arrived |= (await act(request, key._replace(part=number), Visit())).arrived
    try:
        await act_as_host(request, key, do.Resume)
    except Refusal as refusal:
        # With everyone away, asking was itself the return that the game was waiting for.
        if has_arrived:
            return None
        if stalled and refusal.why is Why.NOT_PAUSED:
            voice = await voice_for(request)
            return Reply(voice, lines(*(stalled_part(voice, number) for number in stalled)))
        raise
    return None


async def kick(request: Request) -> Reply | None:
    key = await hosted_table(request, _has_company)
    player = await _whom(request, key, lambda _: True)
    outcome = await act_as_host(request, key, lambda by: do.Kick(by, player))
    voice = await voice_for(request, outcome.view)
    text = voice.t("{name} was removed from this game.", name=voice.third_person(player))
    # The table tells of a person's going, but not of a computer's from a lobby.
    is_quiet = outcome.view.lobby and not request.in_group and not voice.reader
    announced = is_person(player) and not is_quiet and _hears_notices(request, voice, outcome.view)
    return Reply(voice, text, Manner.NOD if announced else Manner.NOTE)


async def hand_over(request: Request) -> Reply:
    key = await hosted_table(request, _has_company)
    player = await _whom(request, key, is_person)
    outcome = await act_as_host(request, key, lambda by: do.HandOver(by, player))
    voice = await voice_for(request, outcome.view)
    text = voice.t("{name} is now the host.", name=voice.third_person(player))
    announced = outcome.took_effect and _hears_notices(request, voice, outcome.view)
    return Reply(voice, text, Manner.NOD if announced else Manner.NOTE)


async def menu(request: Request) -> Reply:
    if request.in_group:
        scene = await _scene_for_host(request, await hosted_table(request))
        title = scene.voice.t("For the host and admins:")
        return Reply(scene.voice, title, Manner.MESSAGE, table_menu(scene))
    key = await (table_of(request) if request.tap else hosted_table(request))
    scene = await scene_for(request, (await act(request, key, Visit())).view)
    if scene.view.stage is None:
        raise Refusal(Why.NO_GAME)
    if not any(table_menu(scene)):
        raise Refusal(Why.NOT_HOST if key.venue.has_host else Why.NO_HOST)
    return Reply(scene.voice, bold(scene.table_name), Manner.MESSAGE, table_menu(scene))


def _hears_notices(request: Request, voice: Voice, table: TableView) -> bool:
    """Whether the table's own word of a kick or a new host comes to this chat."""
    is_told_privately = (voice.reader or not table.key.venue.has_group) and not table.split
    return request.in_group or (is_told_privately and table.has_seat(request.sender.id))


def _is_running(table: TableView) -> bool:
    game = table.game or table.split
    return game is not None and not game.paused


def _has_company(table: TableView) -> bool:
    return table.key.venue.seats_others or table.lobby is not None


async def _deal(request: Request, changes: Changes) -> Reply | None:
    asked = await asked_to_wait(request)
    key = asked.key if asked else await hosted_table(request, is_lobby)
    visit = await act(request, key, Visit())
    if request.tap and visit.view.lobby and visit.view.lobby.players[1:] and not key.venue.has_host:
        voice = await voice_for(request)
        return Reply(voice, voice.t("Someone has come, so the game is about to begin."))
    if visit.view.lobby and request.sender.id in visit.view.expected:
        return await seat_reply(request, visit)  # Or the game would begin without them.
    is_alone = visit.view.lobby is not None and len(visit.view.lobby.players) == 1
    has_level = not key.venue.seats_others and (is_alone or request.argument)
    rivals = await _level(request, request.argument) if has_level else None
    await act_as_host(request, key, lambda by: do.Begin(by, changes, rivals))
    return None


async def _level(request: Request, word: str) -> Level:
    if not word:
        return Level.NORMAL
    with suppress(ValueError):
        return Level(word if request.tap else in_english(word))
    voice = await voice_for(request)
    raise EarlyReply(
        voice,
        voice.t(
            "Which level? Add easy, normal or hard, like /{command} hard.", command=request.command
        ),
    )


async def _scene_for_host(request: Request, key: TableKey) -> Scene:
    scene = await scene_for(request, (await act(request, key, Visit())).view, for_chat=True)
    if scene.view.stage is None:
        raise Refusal(Why.NO_GAME)
    if scene.view.stage.host != request.sender.id and not await is_admin(request):
        raise Refusal(Why.NOT_HOST if key.venue.has_host else Why.NO_HOST)
    return scene


async def _whom(request: Request, key: TableKey, eligible: Callable[[PlayerId], bool]) -> PlayerId:
    """The player meant: by a button, a mention, a reply, a name, or a number from the list."""
    argument = request.argument
    if request.tap and argument.removeprefix("#").removeprefix("-").isdecimal():
        return int(argument.removeprefix("#"))
    scene = await _scene_for_host(request, key)
    voice, stage = scene.voice, scene.view.stage
    assert stage is not None
    # In a game the numbers are the seats', so that they do not shift as people leave.
    seats = present = (*stage.players, *(scene.view.next_up if scene.view.lobby else ()))
    if scene.view.game:
        seats = tuple(score.player for score in scene.view.game.scores)
    elif scene.view.split:
        seats = tuple(player for part in scene.view.parts for player in part.players)
        present = scene.view.split.playing
    listed = {
        number: player
        for number, player in enumerate(seats, 1)
        if player in present and eligible(player)
    }
    if player := pointed_at(request, voice, voice.people, _named(voice, argument, listed)):
        return player
    question = voice.t(
        "Which player? Tap one, or send /{command} with their number.", command=request.command
    )
    choices = (f"{number}. {voice.third_person(player)}" for number, player in listed.items())
    keyboard = [
        [scene.game_button(voice.plain_name(player), request.command, f"#{player}")]
        for player in listed.values()
    ]
    title = "" if request.in_group else bold(scene.table_name)
    raise EarlyReply(voice, lines(title, question, *choices), keyboard)


def _named(voice: Voice, argument: str, listed: dict[int, PlayerId]) -> PlayerId | None:
    if argument == "computer" and (computers := [p for p in listed.values() if not is_person(p)]):
        return computers[-1]
    if argument.isdecimal():
        return listed.get(int(argument))
    by_label = [p for p in listed.values() if argument == normal(voice.plain_name(p))]
    people = ((p, voice.people.get(p)) for p in listed.values())
    found = by_label or [p for p, person in people if person and argument == normal(person.name)]
    return found[0] if argument and len(found) == 1 else None
