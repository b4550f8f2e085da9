"""Learners and measures over plain arrays."""
