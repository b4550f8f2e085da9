"""The optional sentence model: texts as vectors, through ONNX Runtime."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl

from coscout import progress
from coscout.arrays import Float32s
from coscout.blocks import map_blocks, spans
from coscout.errors import CoscoutError
from coscout.files.atomic import replacing

WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENS = 256
BLOCK_TEXTS = 16


class SentenceModel:
    """A BERT-like encoder whose mean token vector stands for a text."""

    def __init__(self, name: str | Path) -> None:
        """`name` is a folder, or a model on the Hugging Face hub, which is downloaded once."""
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation
        except ImportError:
            raise CoscoutError(
                "A sentence model needs an extra: install `coscout[sentences]`."
            ) from None
        weights, vocabulary = _files(name)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # blocks of texts are spread over the cores instead
        try:
            tokenizer = Tokenizer.from_file(str(vocabulary))
            tokenizer.truncation, tokenizer.padding = Truncation(TOKENS), None
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self._encode("A first text.")
        except Exception as error:  # neither library has a base class of its own
            raise CoscoutError(f"{name} is no sentence model that can be run ({error}).") from None
        self.digest = hashlib.sha256(weights.read_bytes() + vocabulary.read_bytes()).hexdigest()
        self._known: dict[bytes, Float32s] = {}

    def vectors(self, texts: Sequence[str], what: str, cache: Path | None = None) -> Float32s:
        """A unit vector for each text. They are remembered, and also kept in the folder `cache`."""
        keys = [hashlib.sha256(text.encode()).digest()[:16] for text in texts]
        file = cache and cache / f"{self.digest[:16]}.parquet"
        stored = _load(file) if file else {}
        self._known |= stored
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in self._known}
        blocks = [list(new.items())[start:stop] for start, stop in spans(len(new), BLOCK_TEXTS)]
        try:
            with progress.task(f"Reading {what} with the sentence model", len(new)) as advance:
                for encoded in map_blocks(SentenceModel._encode_block, self, blocks):
                    self._known |= encoded
                    advance(len(encoded))
        finally:  # what was done before an interruption is not done again
            done = {key: self._known[key] for key in keys if key in self._known}
            if file and not done.keys() <= stored.keys():
                _save(stored | done, file)
        return np.array([self._known[key] for key in keys])

    def _encode_block(self, texts: list[tuple[bytes, str]]) -> dict[bytes, Float32s]:
        return {key: self._encode(text) for key, text in texts}

    def _encode(self, text: str) -> Float32s:
        """One text at a time, since quantisation would let the texts of a batch sway each other."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        inputs = {each.name: given[each.name] for each in self._session.get_inputs()}
        vector = np.atleast_2d(self._session.run(None, inputs)[0][0]).mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)


def passages(papers: pl.DataFrame) -> list[str]:
    """What the model reads of each paper or proposal: its title, and its abstract's start."""
    parts = pl.col("title").str.strip_chars_end("."), pl.col("abstract").str.head(20 * TOKENS)
    return papers.select(pl.concat_str(parts, separator=". ", ignore_nulls=True))[:, 0].to_list()


def _files(name: str | Path) -> tuple[Path, Path]:
    """The weights and the tokenizer. A model that was downloaded before is not asked for again."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        weights = [folder / file for file in WEIGHTS if (folder / file).is_file()]
        if not weights or not (folder / "tokenizer.json").is_file():
            raise CoscoutError(f"{name} must hold tokenizer.json and model.onnx.")
        return weights[0], folder / "tokenizer.json"
    if isinstance(name, Path) or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        raise CoscoutError(f"{name} is neither a folder nor a model's name such as owner/model.")
    from huggingface_hub import constants, errors, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    for offline in (True, False):
        for file in WEIGHTS:
            try:
                with progress.task("Loading the model" if offline else f"Downloading {name}"):
                    paths = [
                        Path(hf_hub_download(name, each, local_files_only=offline, token=False))
                        for each in (file, "tokenizer.json")
                    ]
                return paths[0], paths[1]
            except (OSError, errors.EntryNotFoundError) as error:
                if not offline and not isinstance(error, errors.RemoteEntryNotFoundError):
                    raise CoscoutError(
                        f"{name} could not be downloaded. Check the name and the connection, or "
                        "give a folder that holds the model."
                    ) from error
    raise CoscoutError(f"{name} has no ONNX weights. Choose a model with onnx/model.onnx.")


def _load(file: Path) -> dict[bytes, Float32s]:
    """A missing or damaged cache is an empty one."""
    try:
        table = pl.read_parquet(file.read_bytes())
        return dict(zip(table["key"], table["vector"].to_numpy(), strict=True))
    except (OSError, pl.exceptions.PolarsError):
        return {}


def _save(vectors: dict[bytes, Float32s], file: Path) -> None:
    table = pl.DataFrame({"key": list(vectors), "vector": np.array(list(vectors.values()))})
    with suppress(OSError):  # a read-only project does without
        file.parent.mkdir(exist_ok=True)
        with replacing(file) as draft, draft.open("wb") as out:
            table.write_parquet(out)
