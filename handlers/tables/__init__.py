"""Tables, for whoever acts on one: a tap, a timer or an operator. They all call `service`.

Nothing here knows of a Telegram update or a command. It takes plain values and gives views.
"""
