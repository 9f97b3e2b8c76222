"""/forget passes a seat to an id of nobody's. The model goes on following it under the old one."""

from msgspec import Struct
from msgspec.structs import astuple

FIRST_ALIAS = 2**52


def unmasked(value, person):
    """Only one person of a seed is ever forgotten, so every alias is theirs."""
    if isinstance(value, Struct):
        return type(value)(*unmasked(astuple(value), person))
    if type(value) is tuple:
        return tuple(unmasked(part, person) for part in value)
    return person if type(value) is int and value >= FIRST_ALIAS else value
