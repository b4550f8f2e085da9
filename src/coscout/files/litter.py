"""What Finder and Explorer leave in a folder that was only looked at."""

_NAMES = {".ds_store", ".localized", "icon\r", "thumbs.db", "desktop.ini"}


def is_litter(name: str) -> bool:
    return name.lower() in _NAMES or name.startswith("._")
