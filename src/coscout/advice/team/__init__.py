"""Choosing a team for a call."""
