"""Tables, for whoever acts on one: a tap, a timer or an operator. `service` is the one door.

Nothing here knows of a Telegram update or a command. It takes plain values and gives views.
"""
