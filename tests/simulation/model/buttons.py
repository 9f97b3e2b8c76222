"""Reading a button's data, which is `command:table:game:prompt:argument`."""


def buttons_for(message, *commands):
    return [b for b in message.buttons if b.get("callback_data", "").split(":")[0] in commands]


def table_of(button):
    return button.get("callback_data", ":").split(":")[1]


def question_of(button):
    """The game and the prompt that a move's button was made for."""
    return tuple(int(number, 16) for number in button["callback_data"].split(":")[2:4])
