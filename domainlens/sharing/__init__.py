"""Checkpoints on disk and on the Hub: loading, saving and uploading."""
