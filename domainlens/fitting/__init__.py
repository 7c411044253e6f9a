"""Fit a detector to a user's own domains in seconds, from names and whatever labels there are."""
