"""Corpora from NLTK's data, found without importing nltk and downloaded through it."""

from __future__ import annotations

import io
import os
import shutil
import sys
import threading
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import frozen

from rteframe import ResourceError, files, warn

# NLTK can wait minutes for a server that never answers.
_ANSWER_SECONDS = 10
_SYSTEM_FOLDERS = ("/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib")
# Threads that want one corpus download it once.
_downloading = threading.RLock()


def _search_path() -> list[Path]:
    """The folders in which NLTK looks for data, in its order."""
    named = [Path(folder).expanduser() for folder in os.environ.get("NLTK_DATA", "").split(os.pathsep) if folder]
    windows = [os.environ.get("APPDATA", "C:\\"), "C:\\", "D:\\", "E:\\"]
    parents: list[str | Path] = [Path.home(), sys.prefix, Path(sys.prefix, "share"), Path(sys.prefix, "lib")]
    parents += windows if sys.platform == "win32" else _SYSTEM_FOLDERS
    return [folder.absolute() for folder in named] + [Path(parent, "nltk_data") for parent in parents]


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("RTEFRAME_CACHE") or platformdirs.user_cache_dir("rteframe"))


@frozen
class NltkCorpus:
    """A resource that is one of NLTK's corpora, as a folder or a zip file."""

    name: str
    description: str

    def _find(self) -> Path | None:
        for folder in _search_path():
            for name in (self.name, f"{self.name}.zip"):
                place = folder / "corpora" / name
                if os.access(place, os.R_OK):
                    return place
        return None

    def available(self) -> bool:
        return self._find() is not None

    def locate(self) -> Path:
        """The corpus's folder or zip file, downloaded first if need be."""
        with _downloading:
            return self._find() or self._downloaded()

    def fetch(self) -> Path:
        return self.locate()

    def _downloaded(self) -> Path:
        folder = _search_path()[0]
        warn(f"downloading NLTK's {self.name!r} data to {folder}.")
        archive = Path("corpora", f"{self.name}.zip")
        try:
            # NLTK writes in place, so another process, or the next run after a kill, would find half a corpus.
            with files.atomic_write(folder / archive) as draft, TemporaryDirectory() as scratch:
                _download(self.name, Path(scratch))
                shutil.move(Path(scratch, archive), draft)
        except Exception as error:
            raise ResourceError(
                f"NLTK's {self.name!r} data is missing and could not be downloaded: {' '.join(str(error).split())}\n"
                f"Run `rteframe data fetch {self.name}` where there is a network, or install conda-forge's "
                "nltk_data package. NLTK_DATA names the folder of a copy that you already have."
            ) from error
        return folder / archive

    def checksums(self) -> dict[str, int]:
        """Each file's CRC-32, which is the same for a folder and for its zip."""
        place = self.locate()
        if place.is_dir():
            return {file.name: zlib.crc32(file.read_bytes()) for file in place.iterdir() if file.is_file()}
        with self._archive(place) as archive:
            return {Path(each.filename).name: each.CRC for each in archive.infolist() if not each.is_dir()}

    def file(self, name: str) -> Path:
        """One of the corpus's files on disk, unpacked into the cache where the corpus is a zip."""
        place = self.locate()
        if place.is_dir() and (place / name).is_file():
            return place / name
        if place.is_file():
            with self._archive(place) as archive, suppress(KeyError):
                member = archive.getinfo(f"{self.name}/{name}")
                unpacked = cache_folder() / f"{self.name}-{member.CRC:08x}" / name
                if not unpacked.exists():
                    with files.atomic_write(unpacked) as draft:
                        draft.write_bytes(archive.read(member))
                return unpacked
        raise ResourceError(f"NLTK's {self.name!r} data at {place} has no file {name!r}.")

    def _archive(self, place: Path) -> zipfile.ZipFile:
        try:
            return zipfile.ZipFile(place)
        except zipfile.BadZipFile as error:
            raise ResourceError(f"{place} is damaged. Delete it and run `rteframe data fetch {self.name}`.") from error


def _download(name: str, folder: Path) -> None:
    from nltk.downloader import Downloader

    downloader = Downloader(download_dir=str(folder))
    failures: list[Exception] = []

    def ask() -> None:
        try:
            downloader.info(name)
        except Exception as error:
            failures.append(error)

    # Only the index has a deadline: the corpus itself may take long on a slow line.
    # A pool's thread would not do, as the process could not exit while it waits.
    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(_ANSWER_SECONDS)
    if failures:
        raise failures[0]
    if asking.is_alive():
        raise TimeoutError(f"no answer within {_ANSWER_SECONDS} seconds")
    downloader.download(name, quiet=True, raise_on_error=True, print_error_to=io.StringIO())


RTE = NltkCorpus("rte", "The RTE-1, RTE-2 and RTE-3 challenges' pairs.")
WORDNET = NltkCorpus("wordnet", "Princeton WordNet, for lemmas and expanders.")
STOPWORDS = NltkCorpus("stopwords", "Stop lists, for the normalisers' stop option.")
