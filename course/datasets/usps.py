"""Reads the USPS digits from the standard files, which the course does not ship."""

import gzip
import json
import zlib
from pathlib import Path

import numpy as np

from course.arrays import Array
from course.errors import CourseError

_SUFFIXES = ("", ".gz", ".txt", ".txt.gz")
_FORMAT = "Each line should hold a digit and then 256 pixels from -1 to 1, parted by spaces."


def usps_digits(folder: str | Path, part: str = "train") -> tuple[Array, Array]:
    """The images (n, 16, 16), from 0 (paper) to 1 (ink), and digits (n,) in `zip.train` or `zip.test`.

    `folder` holds those files, plain or gzipped. `part` is "train" or "test".
    """
    path = find_usps(folder, part)
    lines = enumerate(_text(path).splitlines(), 1)
    rows = np.array([_row(line, f"{path}, line {number}") for number, line in lines if line.strip()])
    if not len(rows):
        raise CourseError(f"{path} is empty. Download it again.")
    if rows[:, 1:].min() >= 0:
        raise CourseError(f"{path} has no negative pixel, so it seems to have been rescaled. {_FORMAT}")
    return (rows[:, 1:].reshape(-1, 16, 16) + 1) / 2, rows[:, 0].astype(int)


def find_usps(folder: str | Path, part: str) -> Path:
    """The file that holds one part of the data."""
    if part not in ("train", "test"):
        raise ValueError(f"There is no part {part!r}. Choose from 'train', 'test'.")
    folder = Path(folder).expanduser()
    if not folder.is_dir():
        what = "is a file" if folder.exists() else "does not exist"
        raise CourseError(f"{folder.absolute()} {what}. Name the folder that holds zip.train and zip.test.")
    for suffix in _SUFFIXES:
        if (path := folder / f"zip.{part}{suffix}").is_file():
            return path
    raise CourseError(f"{folder.absolute()} holds neither zip.{part} nor zip.{part}.gz. Put one there.")


def _text(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from None
    try:
        while content.startswith(b"\x1f\x8b"):  # browsers unpack or pack downloads without renaming them
            content = gzip.decompress(content)
    except (OSError, EOFError, zlib.error):
        raise CourseError(f"{path} is cut short or damaged. Download it again.") from None
    return content.decode(json.detect_encoding(content), errors="replace").rstrip("\x1a")


def _row(line: str, where: str) -> Array:
    fields = line.split()
    try:
        row = np.array(fields, dtype=float)
    except ValueError:
        stray = next(field for field in fields if not _is_number(field))
        raise CourseError(f"{where}: {stray[:30]!r} is not a number. {_FORMAT}") from None
    if len(row) != 257:
        raise CourseError(f"{where} has {len(row)} numbers, not 257. {_FORMAT}")
    if row[0] not in range(10):
        raise CourseError(f"{where} begins with {fields[0]}, which is not a digit from 0 to 9. {_FORMAT}")
    if not (inside := np.abs(row[1:]) <= 1).all():
        raise CourseError(f"{where} has the pixel {fields[1 + int(inside.argmin())]}. {_FORMAT}")
    return row


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True
