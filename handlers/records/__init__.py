"""What outlasts a game: ratings, a group's league, and its seasons."""
