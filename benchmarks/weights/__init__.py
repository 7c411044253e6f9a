"""The parts of `fit_weights.py`."""
