"""The one way to write a file or a folder whole: make a draft beside it, and then rename the draft."""

import errno
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def atomic_write(path: Path, draft: Path | None = None) -> Iterator[Path]:
    """Give a path at which to make a file or a folder, which replaces `path` once the block has finished.

    If the block fails, `path` stays as it was and the draft is removed. A file keeps the permissions of the one that
    it replaces. `draft` chooses the temporary path, which by default is a hidden one in the same folder.
    """
    if draft is None:
        draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield draft
        if draft.is_dir():
            _replace_folder(draft, path)
        else:
            _replace_file(draft, path)
    finally:
        _remove(draft)


def _replace_file(draft: Path, path: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.copymode(path, draft)
    draft.replace(path)


def _replace_folder(draft: Path, path: Path) -> None:
    """A rename cannot replace a folder that holds files, so the old folder is moved aside first."""
    old = draft.with_name(f"{draft.name}.old")
    try:
        while not _rename_if_free(draft, path):
            _remove(old)
            with suppress(FileNotFoundError):  # Another process moved it first.
                path.rename(old)
    except BaseException:
        with suppress(OSError):
            old.rename(path)
        raise
    finally:
        _remove(old)


def _rename_if_free(draft: Path, path: Path) -> bool:
    try:
        draft.rename(path)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise
        return False
    return True


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
