"""What an operator does to a bot. Only this may scan the store, and Lambda never imports it."""
