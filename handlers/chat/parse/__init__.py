"""From a message or a tap to a command and its arguments."""
