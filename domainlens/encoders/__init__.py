"""Pretrained encoders: loading, distilling, caching and converting them."""
