"""What people, admins and Telegram get up to in the middle of a game."""

from tests.simulation.model.buttons import buttons_for

QUESTIONS = ("/rows", "/who", "/scores", "/cards", "/stats", "/top", "/record", "/options")
FOR_A_GROUP = ("/notify", "/notify always", "/lobby", "/join")


def asks(circle, person):
    cast = circle.cast
    if cast.rng.random() < 0.5:
        circle.commands(person, cast.rng.choice((*QUESTIONS, *FOR_A_GROUP)))
    else:
        hints = ("/hint",) * 5 if cast.plan.thorough else ()
        cast.says(person, cast.rng.choice((*QUESTIONS, *hints, "/hand", "/ducks", "/reader")))


def hammers_the_group(circle, person):
    cast = circle.cast
    for _ in range(8):
        cast.later(cast.rng.uniform(0, 8), circle.commands, person, "/rows")


def mashes_old_buttons(circle, person):
    cast = circle.cast
    chat = cast.rng.choice((person.chat, circle.chat_of(person)))
    commands = ("pick", "take", "who", "scores", "join", "again", "resume", "skip", "back")
    buttons = [(m, button) for m in chat.bot_messages for button in buttons_for(m, *commands)]
    for message, button in cast.rng.choices(buttons, k=3) if buttons else ():
        cast.later(cast.rng.uniform(0, 1), cast.taps, person, message, button)


def says_a_phrase(circle, person):
    circle.cast.says(person, f"/say {circle.cast.rng.randint(1, 6)}")


def watches_or_stops(circle, person):
    person = circle.cast.rng.choice((person, *circle.watchers))
    circle.commands(person, circle.cast.rng.choice(("/watch", "/watch 1", "/watch off")))


def troubles_a_watcher(circle, _):
    if circle.watchers:
        trouble = circle.cast.rng.choice((meets_flood_control, blocks_the_bot, leaves_the_group))
        trouble(circle, circle.cast.rng.choice(circle.watchers))


def asks_again(circle, person):
    if circle.has_no_chat:
        circle.commands(person, "/find" if circle.plan.place == "find" else "/invite new")


def falls_asleep(circle, person):
    cast = circle.cast
    cast.asleep.add(person.id)
    cast.later(
        cast.rng.uniform(5, cast.rng.choice((300, 300, 200 * cast.plan.pace))),
        comes_back,
        circle,
        person,
    )


def blocks_the_bot(circle, person):
    cast = circle.cast
    if cast.can_write(person):
        cast.ever_unreachable.add(person.id)
        cast.post(person.block(), f"{person.name} blocks the bot")
        cast.later(cast.rng.uniform(0, 10) * cast.plan.pace, comes_back, circle, person)


def comes_back(circle, person):
    cast = circle.cast
    if cast.plan.walk_away and cast.weather.calm:
        return
    cast.asleep.discard(person.id)
    if person.chat.blocked:
        cast.post(person.unblock(), f"{person.name} unblocks the bot")
    cast.says(person, "/hand")


def deletes_their_account(circle, person):
    if not circle.cast.plays_alone(person):
        circle.cast.ever_unreachable.add(person.id)
        person.deactivate()


def deletes_a_message(circle, person):
    if messages := circle.cast.rng.choice((person.chat, circle.chat_of(person))).bot_messages:
        person.delete(messages[-1])


def leaves_the_game(circle, person):
    circle.commands(person, "/leave")


def leaves_and_thinks_again(circle, person):
    cast = circle.cast
    circle.commands(person, "/leave")
    cast.later(cast.rng.uniform(0, 4) * cast.plan.pace, circle.commands, person, "/back")


def steps_out(circle, person):
    circle.commands(person, "/auto")
    if circle.cast.rng.random() < 0.5:
        falls_asleep(circle, person)


def comes_late(circle, _):
    cast = circle.cast
    person = cast.rng.choice([p for p in cast.people if p not in circle.people] or cast.people)
    if circle.group:
        circle.group.members.add(person.id)
    elif circle.plan.place == "invite" and cast.links:
        cast.says(person, "/start " + cast.links[-1].removeprefix("?start="))

    def asks():
        # Once erased they could have a second seat in one game, which the model cannot tell apart.
        circle.commands(person, "/join" if person.id in cast.forgotten else "/join now")

    cast.later(cast.rng.uniform(0, 3), asks)


def asks_to_finish(circle, _):
    cast = circle.cast
    for person in cast.rng.sample(circle.people, cast.rng.randint(1, len(circle.people))):
        cast.later(cast.rng.uniform(0, 2) * cast.plan.pace, circle.commands, person, "/finish")


def changes_the_timer(circle, _):
    timer = circle.cast.rng.choice(("off", 30, 90))
    circle.commands(circle.admin, f"/options timer={timer}")


def leaves_the_group(circle, person):
    if circle.group and person.id in circle.group.members:
        circle.cast.post(person.leave(circle.group), f"{person.name} leaves the group")


def asks_to_be_forgotten(circle, _):
    cast = circle.cast
    cast.forgotten.add(cast.shy.id)
    cast.ever_unreachable.add(cast.shy.id)
    cast.says(cast.shy, "/forget yes")


def is_kicked(circle, _):
    if circle.plan.place != "solo":
        circle.commands(circle.admin, f"/kick {circle.cast.rng.randint(1, len(circle.people) + 1)}")


def becomes_host(circle, person):
    circle.commands(circle.admin, f"/host {person.name}")


def pauses(circle, person):
    cast = circle.cast
    circle.commands(cast.rng.choice((person, circle.admin)), "/pause")
    cast.later(cast.rng.uniform(0, 4) * cast.plan.pace, circle.commands, circle.admin, "/resume")


def skips(circle, _):
    circle.commands(circle.admin, "/skip")


def stops(circle, _):
    circle.commands(circle.admin, "/stop 1" if circle.has_no_chat else "/stop")


def meets_flood_control(circle, person):
    cast = circle.cast
    chat = cast.rng.choice((person.chat, circle.chat_of(person)))
    cast.telegram.throttle(chat, cast.weather.lasting(1, cast.rng.choice((10, 10, 200, 200, 900))))


def meets_a_crowd(circle, _):
    """Other tables than these use up the bot's allowance."""
    weather = circle.cast.weather
    weather.outage("send held", weather.lasting(5, 60))


def meets_an_outage(circle, _):
    cast = circle.cast
    fault = cast.rng.choice(("Telegram 5xx", "unknown 400", "store throttled", "queue refused"))
    cast.weather.outage(fault, cast.weather.lasting(1, cast.rng.choice((20, 400))))


def mutes_the_bot(circle, _):
    cast = circle.cast
    group, topic = circle.group, circle.key.topic
    if not group or circle.group_is_lost:
        return

    def restore():
        group.bot_may_post = group.bot_may_post_photos = True
        if topic in group.topics:
            group.topics[topic] = "open"

    match cast.rng.choice(("text", "photos", "topic") if topic else ("text", "photos")):
        case "text":
            group.bot_may_post = False
        case "photos":
            group.bot_may_post_photos = False
        case "topic":
            group.topics[topic] = "closed"
    cast.later(cast.weather.lasting(1, 200 + 30 * cast.plan.pace), restore)


def deletes_the_topic(circle, _):
    if circle.key.topic:
        circle.group_is_lost = True
        circle.group.topics.pop(circle.key.topic, None)


def upgrades_the_group(circle, _):
    if circle.group and circle.group.kind == "group" and circle.group.has_bot:
        circle.cast.post(circle.admin.migrate(circle.group), "the group becomes a supergroup")


def removes_the_bot(circle, _):
    if circle.group and circle.group.has_bot:
        for other in circle.cast.circles:
            other.group_is_lost |= other.group is circle.group
        circle.cast.post(circle.admin.remove_bot(circle.group), "the bot is removed")


WEIGHTS = {
    asks: 16,
    hammers_the_group: 2,
    mashes_old_buttons: 6,
    says_a_phrase: 3,
    watches_or_stops: 3,
    troubles_a_watcher: 4,
    asks_again: 4,
    falls_asleep: 8,
    blocks_the_bot: 6,
    deletes_their_account: 0.5,
    deletes_a_message: 6,
    leaves_the_game: 2,
    leaves_and_thinks_again: 3,
    steps_out: 5,
    comes_late: 3,
    asks_to_finish: 4,
    changes_the_timer: 2,
    leaves_the_group: 1,
    asks_to_be_forgotten: 2,
    is_kicked: 1.5,
    becomes_host: 2,
    pauses: 4,
    skips: 3,
    stops: 0.7,
    meets_flood_control: 8,
    meets_a_crowd: 2,
    meets_an_outage: 3,
    mutes_the_bot: 5,
    deletes_the_topic: 0.7,
    upgrades_the_group: 8,
    removes_the_bot: 0.7,
}


def make_mischief(circle):
    cast = circle.cast
    (act,) = cast.rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
    person, name = cast.rng.choice(circle.people), act.__name__.replace("_", " ")
    cast.weather.note(f"MISCHIEF: {person.name} {name}")
    cast.weather.tally["mischief", name] += 1
    act(circle, person)
