"""Finding the categories of texts that have none yet."""
