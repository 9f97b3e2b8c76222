"""The updates that long polling has taken, kept in the store's file until they are handled.

Telegram forgets an update once a later one is asked for. So each is saved first, and then no
update has to wait for another to finish.
"""

import json
from collections.abc import Sequence
from typing import Any, TypeAlias

from infra.sqlite import SqliteStore
from infra.store import StoreUnavailable

Update: TypeAlias = dict[str, Any]


class Inbox:
    def __init__(self, store: SqliteStore) -> None:
        self._store = store

    def accept(self, updates: Sequence[Update], offset: int | None) -> list[Update]:
        """Save what a poll from this offset gave. Returns those that are new."""
        with self._store.connection(StoreUnavailable) as db:
            db.execute("BEGIN")
            # A handled one leaves its id until Telegram is known to have forgotten it too.
            db.execute(
                "DELETE FROM updates WHERE body IS NULL AND (update_id < ? OR ?)",
                (offset, not updates),
            )
            insert = "INSERT OR IGNORE INTO updates (update_id, body) VALUES (?, ?)"
            return [
                update
                for update in updates
                if db.execute(insert, (update["update_id"], json.dumps(update))).rowcount
            ]

    def finish(self, update: Update) -> None:
        with self._store.connection(StoreUnavailable) as db:
            db.execute("UPDATE updates SET body = NULL WHERE update_id = ?", (update["update_id"],))

    def unfinished(self) -> list[Update]:
        """In the order that they came."""
        with self._store.connection(StoreUnavailable) as db:
            rows = db.execute("SELECT body FROM updates WHERE body IS NOT NULL ORDER BY id")
            return [json.loads(body) for (body,) in rows]
