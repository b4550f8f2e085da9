"""A seeded synthetic medical field, for the demo and the scale benchmarks.

It shows how the product works and how fast. It says nothing about accuracy.
"""

from coscout.demo.export import write_field

__all__ = ["write_field"]
