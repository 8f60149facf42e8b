"""Reads a notebook that a student saved, whatever their editor did to it. Outputs are never read."""

import json
from dataclasses import dataclass, field
from typing import Any

from course.errors import CourseError

MAX_NOTEBOOK_BYTES = 200 * 2**20
MAX_SOURCE_CHARACTERS = 2_000_000
MAX_CELLS = 2000


class Unreadable(CourseError):
    """The file is no usable notebook. The message continues a sentence that begins with its name."""


@dataclass(frozen=True)
class SavedCell:
    kind: str  # code, markdown or raw
    source: str
    names: tuple[str, ...] = ()  # its nbgrader ID and its cell id, where it has them
    marking: dict[str, Any] = field(default_factory=dict)
    tagged: bool = False
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Saved:
    cells: list[SavedCell]
    repairs: list[str]


def read_saved(content: bytes) -> Saved:
    if len(content) > MAX_NOTEBOOK_BYTES:
        raise too_large()
    repairs = []
    encoding: str = json.detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text, encoding = content.decode("cp1252", errors="replace"), "Windows-1252"
    if encoding != "utf-8":
        found = "a byte-order mark" if encoding == "utf-8-sig" else f"the encoding {encoding}"
        repairs.append(f"The file was saved with {found}.")
    try:
        notebook = json.loads(text.strip("\0\x1a \t\r\n\ufeff"), strict=False)
    except (ValueError, RecursionError):
        raise Unreadable(_what_it_is(text)) from None

    found_cells = _field(notebook, "cells", list)
    for sheet in _field(notebook, "worksheets", list):  # the format before 2015
        found_cells += _field(sheet, "cells", list)
    if len(found_cells) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS:,} cells")
    cells = [_cell(cell) for cell in found_cells if isinstance(cell, dict)]
    if not cells:
        raise Unreadable("holds no notebook cells")
    if sum(len(cell.source) for cell in cells) > MAX_SOURCE_CHARACTERS:
        raise Unreadable(f"holds more than {MAX_SOURCE_CHARACTERS:,} characters of code and text")
    kernel = _field(_field(_field(notebook, "metadata", dict), "kernelspec", dict), "name", str)
    if kernel not in ("", "python3"):
        repairs.append("The notebook names another kernel; it was run with the course's Python.")
    return Saved(cells, repairs)


def too_large() -> Unreadable:
    return Unreadable(f"is larger than {MAX_NOTEBOOK_BYTES >> 20} MB; clear its outputs and save it again")


def _field(holder: Any, key: str, kind: type) -> Any:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()


def _cell(cell: dict[str, Any]) -> SavedCell:
    source = cell.get("source", cell.get("input"))
    text = "".join(
        part for part in (source if isinstance(source, list) else [source]) if isinstance(part, str)
    )
    text = text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()
    metadata = _field(cell, "metadata", dict)
    marking = _field(metadata, "nbgrader", dict)
    names = _field(marking, "grade_id", str), _field(cell, "id", str), _field(metadata, "id", str)
    kind = _field(cell, "cell_type", str)
    return SavedCell(
        kind if kind in ("code", "markdown") else "raw",
        text,
        tuple(filter(None, names)),
        marking,
        bool(_field(metadata, "tags", list)),
        _field(cell, "attachments", dict),
    )


def _what_it_is(text: str) -> str:
    start = text[:2000].lstrip("\0 \t\r\n\ufeff").lower()
    if not start:
        return "is empty"
    if start.startswith("%pdf"):
        return "is a PDF export, not the notebook itself"
    if "\n<<<<<<< " in text:
        return "holds an unresolved git merge conflict"
    if start.startswith("<"):
        return "is a web page or an HTML export, not the notebook itself"
    if start.startswith("{"):
        return "is cut short or damaged: it is not valid JSON"
    return "is not a notebook"
