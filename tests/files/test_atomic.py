"""Writing a file or a folder whole."""

import errno
from contextlib import suppress
from pathlib import Path

import pytest

from rteframe import files
from tests.support import write


def test_a_file_is_replaced_only_at_the_end_and_keeps_its_permissions():
    path = write("out/a.txt", "old")
    path.chmod(0o600)
    with files.atomic_write(path) as draft:
        draft.write_text("new")
        assert path.read_text() == "old"
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
    assert list(Path("out").iterdir()) == [path]


def test_a_folder_replaces_one_that_holds_files():
    write("out/run/old.txt", "old")
    with files.atomic_write(Path("out/run")) as draft:
        write(draft / "new.txt", "new")
    assert sorted(Path("out").rglob("*")) == [Path("out/run"), Path("out/run/new.txt")]


@pytest.mark.parametrize("inside", ["", "file.txt"], ids=["a file", "a folder"])
def test_a_failure_leaves_what_was_there_and_no_draft(inside):
    old = write(Path("out/target", inside), "old")
    with suppress(KeyboardInterrupt), files.atomic_write(Path("out/target")) as draft:
        write(draft / inside, "half")
        raise KeyboardInterrupt
    assert old.read_text() == "old"
    assert list(Path("out").iterdir()) == [Path("out/target")]


def test_an_old_folder_is_put_back_where_the_new_one_cannot_take_its_place(monkeypatch):
    old = write("out/run/old.txt", "old")
    rename = Path.rename

    def full_disk(source, target):
        if source.name == ".draft" and not target.exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", full_disk)
    with pytest.raises(OSError, match="No space"), files.atomic_write(old.parent, Path("out/.draft")) as draft:
        write(draft / "new.txt", "new")
    assert sorted(Path("out").rglob("*")) == [old.parent, old]


def test_missing_folders_are_made_and_the_draft_can_be_named():
    with files.atomic_write(Path("a/b/c.txt"), draft=Path("a/b/.mine")) as draft:
        assert draft == Path("a/b/.mine")
        draft.write_text("new")
    assert Path("a/b/c.txt").read_text() == "new"
