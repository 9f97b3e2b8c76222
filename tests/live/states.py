"""The frames that a page gets in each of its states, from real games."""

from functools import cache
from typing import NamedTuple

from tests.live.stage import BrowserWorld

LONG_NAMES = {
    "en": (
        "Maximiliana Featherstonehaugh|Bartholomew Montgomery|Christopher-Alexander|"
        "Wilhelmina van der Westhuizen|Oluwadamilare Adeyemi|Guadalupe de los Angeles|"
        "Konstantinos Papadopoulos|عبد الرحمن بن خلدون|Anastasia Vladimirovna|<b>Siobhán</b> & Co"
    ),
    "ar": (
        "عبد الرحمن بن خلدون|فاطمة الزهراء الإدريسية|صلاح الدين الأيوبي|أم كلثوم إبراهيم|"
        "محمد عبد الوهاب|نور الهدى الحسيني|زين العابدين التونسي|Christopher-Alexander|"
        "شجرة الدر الصالحية|عبد الله بن المقفع"
    ),
}
SHORT_NAMES = {"en": ("Alice", "Bob", "Celia", "David"), "ar": ("ليلى", "عمر", "نور", "سامي")}
TITLES = {"en": "Friday Games", "ar": "سهرة الجمعة"}


class State(NamedTuple):
    frame: str
    taps: tuple[str, ...] = ()
    """Selectors."""


@cache
def states(language):
    with BrowserWorld() as world:
        ten = world.people(*LONG_NAMES[language].split("|"), language=language)
        four = world.people(*SHORT_NAMES[language], language=language)
        return {
            **_of_a_game(world, ten, "ten", "limit=20 helpers=all"),
            **_of_a_game(world, four, "four", "rounds=2 helpers=all"),
            **_of_variants(world, ten[:6], four[:2]),
            **_of_an_evening(world, four),
            **_of_learning(world, world.person(SHORT_NAMES[language][0], language)),
        }


def _open(world, people, options):
    title = TITLES[people[0].account.user["language_code"]]
    group = world.lobby(*people, options=f"board=text {options}", title=title)
    return group, [person.opens_page() for person in people]


def _of_a_game(world, people, size, options):
    (group, pages), found = _open(world, people, options), {}

    def note(name, page, *taps):
        found.setdefault(f"{name}-{size}", State(page.texts[-1], taps))

    note("lobby", pages[0])
    people[0].says("/begin", group)
    note("deal", pages[0])
    while game := group.stage:
        for page in pages:
            view = page.view
            if view["rowChoices"] and game.turn_number > 2:
                note("row-choice", page)
                note("waiting-for-a-row", pages[pages.index(page) - 1])
            if (
                any(len(row["cards"]) > 3 + (size == "ten") for row in view["rows"])
                and view["pick"]
            ):
                note("picked", page)
                for sheet in ("scores", "unseen", "say", "more"):
                    note(sheet, page, f"[data-tool={sheet}]")
                note("keys", page, "[data-tool=more]", "[data-tool=keys]")
            if any(news["kind"] == "standings" for news in view["news"]):
                note("standings" if view["hand"] else "out", page)
        next(page for page in pages if page.is_asked).moves()
    note("result", pages[0])
    return found


def _of_variants(world, six, two):
    found = {}
    group, pages = _open(world, six, "draft=on sides=both")
    six[0].says("/begin", group)
    for _ in range(7):
        world.play(*pages, until=iter((False, True)).__next__)
    pages[0].plays(pages[0].view["draft"][20]["card"])
    found["draft"] = State(pages[0].texts[-1])
    for page in pages:
        page.asks("press", command="auto")
    world.play(*pages, until=lambda: group.stage.turn_number == 3)
    found["both-sides"] = State(pages[0].texts[-1])
    six[0].says("/pause", group)
    found["paused"] = State(pages[0].texts[-1])
    six[0].says("/stop", group)
    found["stopped"] = State(pages[0].texts[-1])
    group, pages = _open(world, two, "")
    two[0].says("/begin", group)
    found["deal-two"] = State(pages[0].texts[-1])
    while pages[0].view["seats"][0]["state"] != "away":
        world.play(pages[1])
        world.wait(30)
    found["away"] = State(pages[0].texts[-1])
    two[0].says(f"/ban {two[1].name}", group)
    pages[1].connects()
    found["turned-away"] = State(pages[1].texts[-1])
    return found


def _of_an_evening(world, four):
    *three, late = four
    link = world.invited(*three)
    host, guest = (person.opens_page() for person in three[:2])
    found = {"invited": State(host.texts[-1]), "talk": State(host.texts[-1], ("[data-tool=say]",))}
    for _ in range(3):
        host.asks("press", command="bot")
    found["invited-six"] = State([text for text in host.texts if '"view"' in text][-1])
    host.asks("press", command="begin")
    found["hosts-more"] = State(host.texts[-1], ("[data-tool=more]",))
    host.asks("press", command="finish")
    found["asked-to-finish"] = State(guest.texts[-1])
    found["talk-in-a-game"] = State(guest.texts[-1], ("[data-tool=say]",))
    late.does("follow", link)
    late.says("/watch")
    found["latecomer"] = State(late.opens_page().texts[-1])
    return found


def _of_learning(world, person):
    person.says("/learn")
    page, found = person.opens_page(), {}
    for number, answer in enumerate((1, 52, 7, 2, 2), 1):
        if number in (2, 5):
            found[f"lesson-{number}"] = State(page.texts[-1])
        page.asks("take", row=answer) if page.view["rowChoices"] else page.plays(answer)
    found["lesson-over"] = State(page.texts[-1])
    person.says("/new easy")
    found["judge"] = State(person.opens_page().texts[-1], ("[data-tool=more]", "[data-tool=judge]"))
    person.says("/stop yes")
    person.says("/daily")
    world.play(page := person.opens_page())
    world.wait(10)
    found["daily-result"] = State(page.texts[-1])
    page.asks("press", command="review")
    found["puzzle"] = State(page.texts[-1])
    page.asks("press", command="try", argument="answer")
    found["puzzle-answer"] = State(page.texts[-1])
    return found
