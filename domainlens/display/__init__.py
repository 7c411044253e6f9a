"""Results for people: as web pages, and in a terminal."""
