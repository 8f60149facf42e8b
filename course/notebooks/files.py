"""The files of a folder or a zip, listed in the same way and within limits. Links are never followed."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from course.errors import CourseError

MAX_ZIP_BYTES = 4 * 2**30
MAX_UNPACKED_BYTES = 10 * 2**30
MAX_FILES = 50_000
MAX_COMPANION_BYTES = 16 * 2**20

_CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".ipynb_checkpoints", ".git"}
_CLUTTER |= {".venv", "venv", ".virtual_documents", ".vscode", ".idea", "node_modules"}


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]  # its path, relative to what was listed
    size: int
    opener: Callable[[], IO[bytes]] | None  # None for a link or a device

    @classmethod
    def at(cls, path: Path, parts: tuple[str, ...]) -> "File":
        return cls(parts, path.stat().st_size, lambda: path.open("rb"))

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def read(self, limit: int = -1) -> bytes:
        if self.opener is None:
            raise CourseError(f"{self.path} is a link, not a file.")
        try:
            with self.opener() as stream:
                return stream.read(self.size if limit < 0 else min(limit, self.size))
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
            cause = (
                "it needs a password" if "password" in str(error) else getattr(error, "strerror", "") or error
            )
            raise CourseError(f"{self.path} cannot be read: {cause}.") from None


def is_clutter(parts: Sequence[str]) -> bool:
    """Whether a system or an editor left this behind."""
    return any(part in _CLUTTER or part.startswith(("._", "~$", ".~")) for part in parts)


def files_in(folder: Path, recursive: bool = True) -> list[File]:
    files: list[File] = []

    def visit(directory: Path, above: tuple[str, ...]) -> None:
        for entry in sorted(os.scandir(directory), key=lambda entry: entry.name):
            parts = (*above, _tidy(entry.name))
            if entry.is_dir(follow_symlinks=False):
                before = len(files)
                if recursive and (not is_clutter(parts) or entry.name == ".ipynb_checkpoints"):
                    visit(Path(entry.path), parts)
                if recursive and len(files) == before:
                    files.append(File((*parts, ""), 0, None))  # an empty folder may still be a student
            elif entry.is_file(follow_symlinks=False):
                files.append(File.at(Path(entry.path), parts))
            else:
                files.append(File(parts, 0, None))
            if len(files) > MAX_FILES:
                raise CourseError(
                    f"{folder} holds more than {MAX_FILES:,} files. Name the folder of one lesson."
                )

    visit(folder, ())
    return files


def files_in_zip(stream: IO[bytes], name: str, max_unpacked: int = MAX_UNPACKED_BYTES) -> list[File]:
    """The members of a zip, which can be read while `stream` stays open. Nothing is unpacked."""
    if stream.seek(0, os.SEEK_END) > MAX_ZIP_BYTES:
        raise CourseError(f"{name} is larger than {MAX_ZIP_BYTES >> 30} GB. Unpack it and name the folder.")
    try:
        archive = zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise CourseError(f"{name} is not a zip, or is cut short. Download it again.") from None
    files = []
    for member in archive.infolist():
        path = _member_name(member)
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if path.startswith("/") or ".." in parts or re.match(r"[A-Za-z]:/", path):
            raise CourseError(f"{name} holds the path {path!r}, which leads out of it. Remove that entry.")
        if parts and (not is_clutter(parts) or ".ipynb_checkpoints" in parts):
            plain = not (path.endswith("/") or stat.S_ISLNK(member.external_attr >> 16))
            opener = partial(archive.open, member) if plain else None
            files.append(File((*parts, "") if path.endswith("/") else parts, member.file_size, opener))
    if len(files) > MAX_FILES:
        raise CourseError(f"{name} holds more than {MAX_FILES:,} files. Split it.")
    if sum(file.size for file in files) > max_unpacked:
        raise CourseError(
            f"{name} unpacks to more than {max_unpacked / 2**30:g} GB. Remove its largest files."
        )
    return files


def companions(files: Iterable[File], folder: tuple[str, ...]) -> dict[str, bytes]:
    """The modules and small data files in a notebook's folder, which its code may load."""
    kept: dict[str, bytes] = {}
    room = MAX_COMPANION_BYTES
    for file in sorted(files, key=lambda file: file.size):
        wanted = file.parts[:-1] == folder and file.path.endswith((".py", ".npy", ".npz", ".csv", ".json"))
        if wanted and file.opener and file.size <= room and len(kept) < 100:
            kept[file.parts[-1]], room = file.read(), room - file.size
    return kept


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
        try:
            name = name.encode("cp437").decode("utf-8")
        except UnicodeError:
            name = member.filename
    return _tidy(name).replace("\\", "/")


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
