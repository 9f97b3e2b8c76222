"""Nothing outgrows Telegram's limits, with the longest of everything at a table of ten."""

import pytest

from engine.options import Options
from engine.table.events import Closed, Closing, Paused, Score
from engine.table.views import View
from handlers.chat.commands.ask import MOST_ANSWERED
from handlers.languages import languages
from handlers.messages.scene import Scene
from handlers.messages.speech.names import clean_name
from handlers.messages.speech.voice import Voice, lines, shown_length
from handlers.messages.story.for_group import group_messages
from handlers.messages.table import goal, score_lines
from handlers.stored.stored_table import TABLE_CHAT, Chat, PendingEvent, Person
from handlers.venues import TableKey
from infra.telegram import LONGEST_TEXT
from playground.telegram.text import MOST_ENTITIES
from tests.handlers.messages.evening import BOT_NAME, LONGEST, evening
from tests.world import visible

pytestmark = [pytest.mark.parametrize("language", languages()), pytest.mark.xdist_group("evening")]


@pytest.mark.parametrize("cast", ["longest", "hostile"])
def test_telegram_refuses_nothing(language, cast):
    """The stand-in refuses a text, caption, alert, keyboard or button that is past its limit."""
    played = evening(language, cast)
    calls = played.world.telegram.calls
    assert [(c.method, c.body) for c in calls if c.status not in (200, 429)] == []
    assert max(len(message.entities) for message in played.messages) <= MOST_ENTITIES
    assert {"sendPhoto", "sendDocument", "editMessageText"} <= {call.method for call in calls}
    assert len(played.alerts) > 20


def test_a_backlog_of_ten_turns_arrives_whole_in_several_messages(language):
    played, voice = evening(language, "longest"), Voice("", language)
    titles = [voice.t("Round {round}, turn {turn}", round=1, turn=turn) for turn in range(1, 11)]
    group = next(chat for chat in played.world.telegram.chats.values() if chat.id < 0)
    for chat in (group, played.others[-1].chat):
        told = [(m, line) for m in chat.bot_messages for line in visible(m.text).split("\n")]
        reports = [(message, line) for message, line in told if line in titles]
        assert [line for _, line in reports] == titles
        assert 1 < len({message for message, _ in reports}) < 5


def test_the_highest_scores_of_several_tables_fit_one_answer(language):
    people = {seat: Person(clean_name(LONGEST[0])) for seat in range(1, 11)}
    voice = Voice(BOT_NAME, language, people)
    scores = [Score(seat, 171, 1169, left=True) for seat in people]
    table = lines(voice.quote(LONGEST[0]), score_lines(voice, scores), goal(voice, Options()))
    assert shown_length(voice.finish(*[table] * MOST_ANSWERED)) <= LONGEST_TEXT


def test_the_bots_name_is_counted_in_a_backlog_full_of_commands(language):
    scene = Scene(Voice.for_group(BOT_NAME, {}, language), TableKey(-1), Chat(-1), View())
    events = [*[Paused()] * 59, Closed(Closing.STOPPED, ())]
    pending = [PendingEvent(number, event, (TABLE_CHAT,)) for number, event in enumerate(events)]
    messages = group_messages(scene, pending, most=5)
    assert max(shown_length(outgoing.message.html) for outgoing in messages) <= LONGEST_TEXT
    assert [number for outgoing in messages for number in outgoing.numbers] == list(range(60))
