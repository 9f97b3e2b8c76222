"""What outlasts a game: ratings, a group's league, its seasons, and the daily deal's scores."""
