"""Who sits where: admission, each person's index of tables, matchmaking and splits."""
