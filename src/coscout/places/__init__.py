"""Addresses, and the organisations and countries in them."""
