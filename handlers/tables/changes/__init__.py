"""Edits of a stored table. They do no I/O, so each can be made again after a conflict."""
