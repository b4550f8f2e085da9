"""Learned author disambiguation: blocking, features, a pair classifier and clustering."""
