"""Keeping uploaded files under names that are safe on any disk."""

import re
import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from fastapi import UploadFile

from coscout.errors import CoscoutError
from coscout.web.template_filters import file_name

LONGEST_NAME = 60  # characters, of up to four bytes each
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\.|$)")


def save_uploads(uploads: Sequence[UploadFile], folder: Path) -> list[Path]:
    """Files of the same name are all kept: Web of Science calls every export savedrecs.txt."""
    paths = []
    for upload in uploads:
        if upload.filename:
            paths.append(_free_path(folder, safe_name(upload.filename)))
            with paths[-1].open("xb") as file:
                shutil.copyfileobj(upload.file, file)
    if not paths:
        raise CoscoutError("No file arrived. Choose at least one.")
    return paths


def safe_name(sent: str) -> str:
    """The last part of the name, with nothing that a file system would act on or hide."""
    name = re.sub(r"[^\w .,()+=@&'-]", "_", file_name(sent))[-LONGEST_NAME:].strip(" .")
    return f"_{name}" if _DEVICE.match(name) else name or "upload"


def _free_path(folder: Path, name: str) -> Path:
    first = folder / name
    others = (first.with_stem(f"{first.stem} ({copy})") for copy in count(2))
    return next(path for path in others if not path.exists()) if first.exists() else first
