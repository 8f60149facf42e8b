"""A CSV file as people really save it. One field can be changed while every other byte stays as it was."""

import codecs
import csv
import io
import re
import unicodedata
from collections import Counter
from pathlib import Path

import charset_normalizer

from course.errors import CourseError

MAX_BYTES = 50 * 2**20

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Table:
    """`rows` are padded to one width, and their fields are stripped."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.stat().st_size > MAX_BYTES:
            raise CourseError(f"{path} is larger than {MAX_BYTES >> 20} MB, so it is no roster or gradebook.")
        content = path.read_bytes()
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise CourseError(f"{path} is a workbook or a zip. Save the sheet as CSV.")
        self._mark = next((mark for mark in _MARKS if content.startswith(mark)), b"")
        content = content[len(self._mark) :]
        self._encoding = _MARKS.get(self._mark) or _encoding(content)
        try:
            text = content.decode(self._encoding, "surrogateescape")
            lines = io.StringIO(text, newline="").readlines()
            self.delimiter = max(",;\t|", key=lambda delimiter: _regularity(lines, delimiter))
            reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
            parsed = [(row, reader.line_num) for row in reader]
        except (UnicodeError, csv.Error) as error:
            raise CourseError(f"{path} is not a CSV file ({error}). Save it again as CSV.") from None
        ends = [0, *(end for _, end in parsed)]
        self.line_numbers = [start + 1 for start in ends[:-1]]
        self._records = ["".join(lines[start:end]) for start, end in zip(ends, ends[1:])]
        if self._records and self._records[-1].count('"') % 2 and ends[-1] - ends[-2] > 1:
            raise CourseError(f"{path} has a quotation mark on line {ends[-2] + 1} that is never closed.")
        width = max((len(row) for row, _ in parsed), default=0)
        self.rows = [[_tidy(field) for field in row] + [""] * (width - len(row)) for row, _ in parsed]
        if not any(map(any, self.rows)):
            raise CourseError(f"{path} is empty.")

    def set(self, row: int, column: int, value: str) -> None:
        record = self._records[row].rstrip("\r\n")
        other = f"[^{re.escape(self.delimiter)}]"
        pattern = rf'( *"(?:[^"]|"")*"{other}*|{other}*){re.escape(self.delimiter)}'
        fields = re.findall(pattern, record + self.delimiter)
        fields += [""] * (column + 1 - len(fields))
        fields[column] = f'"{value}"' if self.delimiter in value or fields[column].startswith('"') else value
        self._records[row] = self.delimiter.join(fields) + self._records[row][len(record) :]
        self.rows[row][column] = value

    def to_bytes(self) -> bytes:
        return self._mark + "".join(self._records).encode(self._encoding, "surrogateescape")


def number(field: str) -> float | None:
    """The value of a field such as 12, 12.5 or 12,50. A form like 1,234, which reads two ways, is none."""
    plain = re.fullmatch(r"-?\d+([.,]\d+)?", field) and not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", field)
    return float(field.replace(",", ".")) if plain else None


def _tidy(field: str) -> str:
    text = unicodedata.normalize("NFKC", field.encode(errors="replace").decode())
    return " ".join(text.replace("\ufeff", "").replace("\u200b", "").replace("\x1a", "").split())


def _encoding(content: bytes) -> str:
    if content[:200].count(0) > len(content[:200]) / 4:
        return "utf-16-le" if content[0] else "utf-16-be"
    try:
        content.decode()
    except UnicodeDecodeError:
        # Accents come singly, and then a guess is worse than Windows's usual encoding. Other scripts do not.
        guess = re.search(rb"[\x80-\xff]{4}", content) and charset_normalizer.from_bytes(content).best()
        return guess.encoding if guess else "cp1252"
    return "utf-8"


def _regularity(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How many rows share the commonest width above one, and that width."""
    try:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return 0, 0
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))
