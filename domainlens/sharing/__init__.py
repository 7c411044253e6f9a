"""Checkpoints on disk and on the Hub: loading, saving with a card, and uploading."""
