"""Gradient descent: one Accelerate loop, and its objectives."""
