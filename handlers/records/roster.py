"""Who a group's people are. Its league lists them, so that each has one label throughout."""

from msgspec.structs import replace

from engine.players import PlayerId
from handlers.bot import Bot
from handlers.messages.speech.names import labels_of
from handlers.stored.league import Member, Members, load_pages, members_on, pages_with
from handlers.stored.retry import persist
from handlers.stored.stats import CAREERS
from handlers.stored.stored_table import StoredTable


async def enrol(bot: Bot, home: int, player: PlayerId, known_as: Member) -> Members:
    """Their career is written too, since that is how /forget finds the group."""

    async def attempt() -> Members:
        pages = await load_pages(bot, home)
        members = members_on(pages)
        member = known_as._replace(stats=members.get(player, Member()).stats)
        if members.get(player) != member:
            career, version = await CAREERS.load(bot, player)
            career = replace(career, groups=tuple(dict.fromkeys((*career.groups, home))))
            await bot.store.write(
                CAREERS.pack(player, career, version, bot.now()),
                *await pages_with(bot, home, pages, {player: member}),
            )
            return members_on(await load_pages(bot, home))
        return members

    return await persist(bot.rng, attempt)


def with_labels(stored: StoredTable, members: Members) -> StoredTable:
    labels, people = labels_of(members), dict(stored.people)
    for player, person in stored.people.items():
        if player in members and members[player].name == person.name:
            people[player] = replace(
                person, label="" if labels[player] == person.name else labels[player]
            )
    return replace(stored, people=people)
