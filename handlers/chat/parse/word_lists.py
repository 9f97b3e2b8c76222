"""The words that one language has for whatever can be typed, each list under its meaning.

A list is one text, with | between its words. vocabulary.py joins those of all the languages.
"""

from engine.computer.position import Level
from handlers.messages.speech.voice import Voice


def alone(voice: Voice) -> dict[str, str]:
    """Keys, and words that can only be questions."""
    t, key = voice.t, _keys(voice)
    return {
        # Translators: this and the next eight ask for something when typed alone. Like every
        # list of typed words, each may hold several, with | between. No word may stand in two.
        "rows": "|".join((key["V"], t("rows"))),
        "who": "|".join((key["T"], t("who"))),
        "scores": "|".join((key["S"], t("scores"))),
        "hand": "|".join((key["H"], t("hand"))),
        "last": "|".join((key["L"], t("last"))),
        "cards": t("cards"),
        "hint": t("hint"),
        "help": t("help"),
        "rules": t("rules"),
    }


def before_a_number(voice: Voice) -> dict[str, str]:
    t, key = voice.t, _keys(voice)
    return {
        # Translators: this and the next three are typed before a number, as in "take 2" or "row 2".
        "take": t("take"),
        "row": "|".join((key["R"], t("row"))),
        "play": t("play|card"),
        "ducks": "|".join((key["C"], t("ducks"))),
    }


def _keys(voice: Voice) -> dict[str, str]:
    """Playroom's."""
    # Translators: what your usual keyboard types with these seven keys, in this order.
    return dict(zip("VRCTSHL", voice.t("V|R|C|T|S|H|L").split("|"), strict=True))


def switches(voice: Voice) -> dict[bool, str]:
    # Translators: typed words that turn something on, and in the next text, off.
    return {True: voice.t("on|yes|true"), False: voice.t("off|no|false")}


def units(voice: Voice) -> dict[int, str]:
    """By their length in seconds."""
    return {
        # Translators: this and the next three are typed after a number. Give every form.
        1: voice.t("s|sec|secs|second|seconds"),
        60: voice.t("m|min|mins|minute|minutes"),
        3600: voice.t("h|hr|hrs|hour|hours"),
        86400: voice.t("d|day|days"),
    }


def spans(voice: Voice) -> dict[str, str]:
    return {
        # Translators: single words for one minute, and in the next five texts for two minutes,
        # one or two hours, and one or two days. If your language has none, keep the English.
        "1m": voice.t("1m"),
        "2m": voice.t("2m"),
        "1h": voice.t("1h"),
        "2h": voice.t("2h"),
        "1d": voice.t("1d"),
        "2d": voice.t("2d"),
    }


def amounts(voice: Voice) -> dict[str, str]:
    return {
        # Translators: this and the next three are typed in place of a number, with a unit of time:
        # "half an hour", "an hour and a half". Give every form.
        "0.5": voice.t("half|a half|half a|half an"),
        "1": voice.t("one|a|an"),
        "1.5": voice.t("one and a half"),
        "2": voice.t("two"),
    }


def conjunctions(voice: Voice) -> dict[str, str]:
    # Translators: typed between the parts of a length of time, as in "1 hour and 30 minutes".
    return {"and": voice.t("and|plus")}


def in_arguments(voice: Voice) -> dict[str, str]:
    """Besides the words of the table's options, which are declared with them."""
    t = voice.t
    return {
        # Translators: this and the next five are words that players may type after a command.
        "always": t("always|every time"),
        "new": t("new|fresh"),
        "link": t("link|address"),
        "pictures": t("pictures|images"),
        "quick": t("quick|fast"),
        "brief": t("brief|short"),
        **{level.value: voice.level(level) for level in Level},
    }
