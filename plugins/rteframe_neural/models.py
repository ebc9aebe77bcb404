"""Finding a model's exact version, and choosing where and how precisely it runs."""

import functools
import hashlib
import importlib.util
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeAlias

from attrs import define, field

from rteframe import InputError, ResourceError, files

Precision: TypeAlias = Literal["float32", "bfloat16", "float16"]
# How far padding, and so the batch, can move a score.
_TOLERANCES = {"float32": 1e-4, "bfloat16": 0.05, "float16": 0.01}
# Threads share a loaded model, which is not safe to call twice at once, and loading one sets torch's global dtype.
ONE_AT_A_TIME = threading.Lock()


def require(*libraries: str) -> None:
    missing = [name for name in libraries if importlib.util.find_spec(name) is None]
    if missing:
        raise ResourceError(
            f"neural scorers need {' and '.join(missing)}, from the 'neural' extra. "
            'In rteframe\'s source folder, run: pip install ".[neural]"'
        )


def _first_line(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


@functools.cache
def _hub_config(model: str, revision: str) -> Path:
    """The model's configuration file in the hub's cache, which works offline too. Its folder's name is the commit."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        try:
            return Path(hf_hub_download(model, "config.json", revision=revision))
        except EntryNotFoundError:  # A static-embedding model has none.
            return Path(hf_hub_download(model, "modules.json", revision=revision))
    except Exception as error:
        raise ResourceError(
            f"the model {model!r} is not a folder, and the Hugging Face hub did not give it ({_first_line(error)}). "
            "Check the name, or download it elsewhere and give its folder as model=."
        ) from error


@functools.cache
def _file_hash(path: Path, size: int, changed: int) -> str:
    """The size and the time are only keys of the memo, so that a changed file is read again."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _folder_hash(folder: Path) -> str:
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    hashes = []
    for name in names:
        # Hidden folders hold version control, and a trainer's checkpoints are not the model.
        if not name.parts[0].startswith((".", "checkpoint-")):
            path = folder.resolve() / name
            status = path.stat()
            hashes.append((name.as_posix(), _file_hash(path, status.st_size, status.st_mtime_ns)))
    return hashlib.sha256(repr(hashes).encode()).hexdigest()[:16]


@define
class Pinned:
    """A scorer that keeps to one version of its model, in its workers and in a saved system too."""

    strings_only: ClassVar[bool] = True

    model: str
    revision: str
    precision: Precision
    # The commit for each "model@revision".
    _commits: dict[str, str] = field(factory=dict, init=False, repr=False, eq=False)

    @property
    def tolerance(self) -> float:
        return _TOLERANCES[self.precision]

    def identity(self) -> str:
        """A hash of a folder's files as they are now, or the commit that the hub named when it was first asked."""
        folder = Path(self.model).expanduser()
        if folder.is_dir():
            return _folder_hash(folder)
        wanted = f"{self.model}@{self.revision}"
        if wanted not in self._commits:
            self._commits[wanted] = _hub_config(self.model, self.revision).parent.name
        return self._commits[wanted]

    def get_state(self) -> dict[str, Any]:
        self.identity()  # This looks the commit up, if nothing has yet.
        return {"commits": dict(self._commits)}

    def set_state(self, state: dict[str, Any]) -> None:
        self._commits = dict(state["commits"])


def configuration(model: str, version: str) -> dict[str, Any]:
    """A model's config.json, without the seconds that importing its library takes."""
    folder = Path(model).expanduser()
    return dict(files.read_json(folder / "config.json" if folder.is_dir() else _hub_config(model, version)))


def class_names(model: str, version: str) -> dict[int, str]:
    """A classifier's labels, by their numbers."""
    labels = configuration(model, version).get("id2label", {0: "LABEL_0", 1: "LABEL_1"})
    return {int(number): str(name) for number, name in labels.items()}


def source(model: str, version: str) -> tuple[str, dict[str, Any]]:
    """The arguments that load just this version, and never run a repository's own code."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return str(folder), {"trust_remote_code": False}
    return model, {"trust_remote_code": False, "revision": version}


def choose_device(device: str) -> str:
    import torch

    if device != "auto":
        return device
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Keep the library's own progress bars off stderr, and name the model in a failure."""
    from transformers.utils import logging

    shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, KeyError) as error:
        if "trust_remote_code" in str(error):
            raise InputError(f"the model {model!r} needs code of its own, which rteframe never runs.") from error
        raise ResourceError(f"the model {model!r} could not be loaded ({_first_line(error)}).") from error
    finally:
        if shown:
            logging.enable_progress_bar()
