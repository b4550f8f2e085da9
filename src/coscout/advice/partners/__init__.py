"""Suggested partners, the reasons for them, and what ties two people together."""
