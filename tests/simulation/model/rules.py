"""The rules once more, sharing no code with the engine."""

from fractions import Fraction


def ducks(cards):
    return sum(
        7 if c == 55 else 5 if c % 11 == 0 else 3 if c % 10 == 0 else 2 if c % 5 == 0 else 1
        for c in cards
    )


def nearest(card, rows, both):
    """The rows with the nearest end that the card fits."""
    ends = [(card - cards[-1], row) for row, cards in enumerate(rows) if cards[-1] < card]
    ends += [(cards[0] - card, row) for row, cards in enumerate(rows) if both and card < cards[0]]
    return sorted(row for gap, row in ends if gap == min(ends)[0])


def cheapest(card, rows, both):
    if tied := nearest(card, rows, both):
        return min(tied, key=lambda row: ducks(rows[row]) * (len(rows[row]) == 5))
    return min(range(4), key=lambda row: (ducks(rows[row]), 0 if both else len(rows[row])))


def lay(card, rows, row, both):
    """Changes `rows`. Returns the ducks that the card's player takes."""
    taken = rows[row] if not nearest(card, rows, both) or len(rows[row]) == 5 else ()
    rows[row] = (card,) if taken else tuple(sorted((*rows[row], card)))
    return ducks(taken)


def draft_sizes(players, round_number, takes):
    """Each hand's, after so many takes."""
    order = [(round_number - 1 + take) % players for take in range(takes)]
    return [order.count(seat) for seat in range(players)]


def next_round(options, number, totals):
    """Who of these plays on after round `number`. Empty if the game is over."""
    under = [player for player, total in totals.items() if total < options.limit]
    if options.rounds:
        players = list(totals) if number < options.rounds else []
    elif options.ending == "classic":
        players = under if len(under) == len(totals) else []
    else:
        players = under
    return players if can_go_on(players) else []


def is_agreed(seats):
    """Whether more than half of the people who are in, and not away, would finish."""
    voters = [s for s in seats if s.player > 0 and s.presence in ("HERE", "CUT_OFF")]
    return 2 * sum(seat.would_finish for seat in voters) > len(voters)


def can_go_on(players):
    return len(players) > 1 and any(player > 0 for player in players)


def places(totals, lasted, left, struck_off):
    def result(player):
        return player in struck_off, -lasted[player], player in left, totals[player]

    return {p: 1 + sum(result(other) < result(p) for other in totals) for p in totals}


def points(places):
    """A season's: the percentage of the others that each has beaten, with a tie as half."""
    given = {}
    for player, place in places.items():
        if others := [n for rival, n in places.items() if rival != player]:
            beaten = sum(other > place for other in others) + Fraction(others.count(place), 2)
            given[player] = 100 * beaten / len(others)
    return given
