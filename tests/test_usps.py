"""Reading files in the format of the USPS digits. The files here are made from the built-in digits."""

import gzip

import numpy as np
import pytest

from course import datasets
from course.errors import CourseError
from course.experiments import capstone

IMAGES, LABELS = datasets.digits()


def as_text(count):
    pixels = 2 * IMAGES[:count].reshape(-1, 256) - 1
    return "".join(f"{d:.4f} {' '.join(map('{:.3f}'.format, row))} \n" for d, row in zip(LABELS, pixels))


TEXT = as_text(5)
PLAIN = TEXT.encode()


@pytest.mark.parametrize(
    "name, content",
    [
        ("zip.train", PLAIN),
        ("zip.train.gz", gzip.compress(PLAIN)),
        ("zip.train.gz", PLAIN),
        ("zip.train", gzip.compress(gzip.compress(PLAIN))),
        ("zip.train.txt", TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("zip.train", TEXT.replace(" ", "\t").replace(".0000", "").encode("utf-16")),
    ],
    ids=["plain", "gzipped", "unpacked-by-browser", "packed-twice", "windows", "tabs"],
)
def test_reads_images_and_digits(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    images, labels = datasets.usps_digits(tmp_path)
    assert images == pytest.approx(IMAGES[:5], abs=1e-3)
    assert labels.dtype.kind == "i" and np.array_equal(labels, LABELS[:5])


@pytest.mark.parametrize(
    "cause, content",
    {
        "is empty": b"\n",
        "cut short or damaged": gzip.compress(PLAIN)[:-40],
        "line 5 has 2[0-9]+ numbers, not 257": PLAIN.rsplit(b" ", 20)[0],
        "line 1: '<html>' is not a number": b"<html>\n" + PLAIN,
        "line 1: '1:-1.000' is not a number": b"7 1:-1.000 2:-1.000",
        "line 6 begins with 10,": PLAIN + b"10" + b" -1" * 256,
        "line 1 has the pixel 255": PLAIN.replace(b"-1.000", b"255", 1),
        "line 1 has the pixel nan": PLAIN.replace(b"-1.000", b"nan", 1),
        "rescaled": PLAIN.replace(b"-", b""),
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_names_what_is_wrong_with_a_file(tmp_path, cause, content):
    (tmp_path / "zip.test").write_bytes(content)
    with pytest.raises(CourseError, match=cause):
        datasets.usps_digits(tmp_path, "test")


def test_names_what_is_wrong_with_the_folder(tmp_path):
    (tmp_path / "zip.train").write_bytes(PLAIN)
    for folder, cause in [
        (tmp_path / "nowhere", "does not exist"),
        (tmp_path / "zip.train", "is a file"),
        (tmp_path, "neither zip.test nor zip.test.gz"),
    ]:
        with pytest.raises(CourseError, match=cause):
            capstone.load_digits("train", folder)


def test_capstone_follows_the_setting_and_then_the_environment(tmp_path, monkeypatch):
    (tmp_path / "zip.train").write_bytes(PLAIN)
    (tmp_path / "zip.test").write_bytes(PLAIN)
    monkeypatch.setenv("SVM_COURSE_USPS", str(tmp_path))
    X, labels = capstone.load_digits("test")
    assert sorted(labels) == sorted(LABELS[:5])
    for pixels, label in zip(X, labels):
        assert label == LABELS[np.abs(IMAGES[:5] - pixels.reshape(16, 16)).sum(axis=(1, 2)).argmin()]
    with pytest.raises(CourseError, match="needs at least 2,000"):
        capstone.load_digits("train")
    with pytest.raises(CourseError, match="nowhere does not exist"):
        capstone.load_digits("test", tmp_path / "nowhere")
