"""The values of a JSON object, checked for their kind. A missing value and null are alike."""

from typing import Any

Object = dict[str, Any]


class Malformed(Exception):
    """A record whose JSON is valid but of another shape."""


def text(holder: Object, key: str) -> str | None:
    value = holder.get(key)
    return value if value is None or isinstance(value, str) else _number(value, key)


def texts(holder: Object, key: str) -> list[str]:
    """A list of texts; one text alone will do."""
    value = holder.get(key)
    if not value:
        return []
    values = value if isinstance(value, list) else [value]
    return [
        each if isinstance(each, str) else _number(each, key) for each in values if each is not None
    ]


def child(holder: Object, key: str) -> Object:
    value = holder.get(key) or {}
    if not isinstance(value, dict):
        raise Malformed(f'"{key}" must be an object')
    return value


def children(holder: Object, key: str) -> list[Object]:
    values = holder.get(key) or []
    if not isinstance(values, list) or not all(isinstance(each, dict) for each in values):
        raise Malformed(f'"{key}" must be a list of objects')
    return values


def _number(value: object, key: str) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Malformed(f'"{key}" must hold text')
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
