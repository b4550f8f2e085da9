"""Conflicts of interest between applicants and reviewers."""
