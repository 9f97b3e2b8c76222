"""The welcome and the rules."""

from engine.options import Ending, Options
from engine.rules import Sides
from handlers.messages.draft import how_to_draft
from handlers.messages.speech.voice import Voice, bold, lines, paragraphs


def welcome(voice: Voice, *, finds: bool) -> str:
    t = voice.t
    return paragraphs(
        lines(
            bold(t("Welcome to 6 Takes!")),
            t("A row's sixth card takes the other five, and their ducks."),
            t("Fewest ducks wins."),
            t("New here? Try /learn."),
        ),
        lines(
            ways_to_play(voice, finds=finds),
            "" if voice.reader else t("With a screen reader, send /reader."),
        ),
    )


def newcomer_note(voice: Voice) -> str:
    """For someone who comes by a group's link, and so wants a seat and not a tour."""
    return lines(
        bold(voice.t("Welcome to 6 Takes!")),
        voice.t("/rules explains the game."),
        voice.t("With a screen reader, send /reader."),
    )


def seat_taken(voice: Voice) -> str:
    if voice.is_novice:
        return voice.t("You have a seat. Meanwhile, try /learn.")
    return voice.t("You have a seat. Your cards will come here.")


def ways_to_play(voice: Voice, *, finds: bool) -> str:
    t = voice.t
    return lines(
        t("/new plays the computer."),
        t("/invite gives friends a link."),
        t("/find plays strangers, who see only your first name.") if finds else "",
        in_a_group(voice),
    )


def in_a_group(voice: Voice) -> str:
    """A listener gets the link as text, since not every screen reader announces a button."""
    if voice.reader:
        return voice.t("For a group, add me there: {link}", link=add_link(voice))
    return voice.t("For a group, add me there.")


def add_link(voice: Voice) -> str:
    return f"{voice.link()}?startgroup=play"


def greeting(voice: Voice) -> str:
    return voice.t(
        "Hello! I deal 6 Takes, a card game for 2 to 10 where the fewest ducks win. "
        "Tap New game or send /new."
    )


def short_description(voice: Voice) -> str:
    # Translators: at most 120 characters.
    return voice.t("The card game where the sixth card takes the row. Play with friends or alone.")


def description(voice: Voice) -> str:
    # Translators: at most 512 characters.
    return voice.t(
        "6 Takes is a card game for 2 to 10 players, based on 6 nimmt! Everyone picks a card in "
        "secret, the sixth card takes the row, and the fewest ducks win. Play in a group, "
        "with friends by a link or against the computer, by sight or with a screen reader."
    )


def typing_help(voice: Voice) -> str:
    return lines(
        # Translators: "take 2" is typed: use the first of your words for "take".
        voice.t("Type a card's number to play it, and take 2 to take row 2 when asked."),
        voice.t(
            "Keys: V for the rows, R1 to R4 for one row, C for ducks, T for who has picked, "
            "S for the scores, H for your hand, L for the last turn."
        ),
    )


def rules_text(voice: Voice, options: Options) -> str:
    """The rules as they apply under these options."""
    t = voice.t
    if options.rounds:
        ending = t(
            "The game lasts a set number of rounds ({rounds}). Then the fewest ducks win.",
            rounds=options.rounds,
        )
    elif options.ending is Ending.CLASSIC:
        ending = t(
            "The game ends after the round in which anyone reaches {limit}. The fewest ducks win.",
            limit=options.limit,
        )
    else:
        ending = t(
            "When a round ends, everyone who has reached {limit} is out. The last player in wins. "
            "If all go out together, the fewest ducks win.",
            limit=options.limit,
        )
    deck = (
        t("In advanced mode only the lowest cards are used: ten for each player, and four more.")
        if options.advanced
        else t("The cards come from the whole deck, and the rest stay unseen.")
    )
    return paragraphs(
        bold(t("The rules of 6 Takes")),
        lines(
            t("The cards run from 1 to 104, and each has ducks on it. Ducks are bad."),
            t(
                "55 has 7 ducks, and other doubles, like 22, have 5. Cards that end in 0 "
                "have 3, those that end in 5 have 2, and the rest have 1."
            ),
            t("In a round you get ten cards, and four more start the rows."),
            t("So a round has ten turns. The tenth plays itself, since you have one card left."),
            deck,
            how_to_draft(voice) if options.draft else "",
        ),
        *(_both_sides(voice) if options.sides is Sides.BOTH else _one_side(voice)),
        lines(bold(t("The end")), ending),
        t(
            "If time runs out, the computer moves for you. After two misses in a row it "
            "keeps playing for you until you are back."
        ),
        _strategy(voice) if options.sides is Sides.ONE else "",
    )


def _strategy(voice: Voice) -> str:
    """benchmarks/tips.py shows what each line is worth."""
    t = voice.t
    return lines(
        bold(t("How to take fewer ducks")),
        t("Play your highest and lowest cards while they are safe, and keep the middle ones."),
        t("Play close above a row's end, so that few cards can come between."),
        t("Of two safe cards, play the one that joins the shorter row."),
        t("Be a row's fifth card only if you are within two of its end."),
        t("When a row has just one duck, take it with a card that is too low."),
    )


def _one_side(voice: Voice) -> tuple[str, str]:
    t = voice.t
    return (
        lines(
            bold(t("A turn")),
            t("Everyone picks a card in secret. Then the cards are placed, lowest first."),
            t("A card joins the row that ends closest below it."),
            t("If that row already has five cards, you take them, and yours starts it anew."),
            t("If your card is lower than every row end, you take any row you choose."),
        ),
        lines(
            bold(t("An example")),
            t("The rows end in 21, 24, 57 and 81, and the third has four cards."),
            t("The picks are 7, 23, 64 and 88."),
            t("The 7 is too low. Its player takes row 4, which now holds only the 7."),
            t("The 23 follows the 21. The 64 follows the 57, and fills row 3."),
            t("The 81 is gone, so the 88 is row 3's sixth card, and takes it."),
        ),
    )


def _both_sides(voice: Voice) -> tuple[str, str]:
    t = voice.t
    return (
        lines(
            bold(t("A turn")),
            t("Everyone picks a card in secret. Then the cards are placed, lowest first."),
            t("A card fits left of a row's first card if lower, and right of its last if higher."),
            t("It goes to the nearest of those ends. If two are equally near, you choose."),
            t("If that row already has five cards, you take them, and yours starts it anew."),
            t("If your card lies inside every row, you take any row you choose."),
        ),
        lines(
            bold(t("An example")),
            t("Row 1 runs from 1 to 21, row 2 from 12 to 45, and rows 3 and 4 are 67 and 74."),
            t("The 38 goes right of the 21, which is 17 away. The 67 is 29 away."),
            t("The 58 then goes left of the 67, which is 9 away. The 45 is 13 away."),
        ),
    )
