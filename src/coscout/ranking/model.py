"""A trained model, stored as JSON."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from coscout.errors import Damaged


@dataclass(frozen=True)
class Model:
    """`description` is one sentence for users: which model this is, and what it learned from."""

    name: str
    description: str
    max_authors: int | None
    parameters: dict[str, Any] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), separators=(",", ":")) + "\n", encoding="utf-8")


def load_model(path: Path) -> Model:
    try:
        return Model(**json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise Damaged(f"the model in {path} cannot be read: {error}") from None
