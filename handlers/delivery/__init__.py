"""Telling everyone what has happened at a table, whatever fails on the way.

`audience` says who is owed an event, `outbox`, `budget` and `urgency` when it may go, `send`
sends it, and `receipts` brings the outbox up to date.
Nothing here steps a game or writes a table.
"""
