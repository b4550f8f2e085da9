"""Assigning reviewers to the proposals of a funding round."""
