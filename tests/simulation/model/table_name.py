"""A table's name, as buttons and links spell it: `-100_7t2`, `i3f` or `p0`."""

import re
from typing import NamedTuple


class TableName(NamedTuple):
    home: int
    """The id of the person who plays alone, the first id that the group had, or else 0."""
    topic: int | None = None
    code: str = ""
    """For a table with no chat. It starts with "i" if by invitation, and "p" if public."""
    part: int = 0
    """From 1, for one of the tables of a split game."""

    @classmethod
    def parse(cls, text):
        if re.fullmatch("[ip][0-9a-f]+", text):
            return cls(0, code=text)
        home, topic, part = re.fullmatch(r"(-?\d+)(?:_(\d+))?(?:t(\d))?", text).groups()
        return cls(int(home), topic and int(topic), part=int(part or 0))

    def __str__(self):
        topic, part = f"_{self.topic}" if self.topic else "", f"t{self.part}" if self.part else ""
        return self.code or f"{self.home}{topic}{part}"

    @property
    def whole(self):
        """The table that has the lobby and the host."""
        return self._replace(part=0)
