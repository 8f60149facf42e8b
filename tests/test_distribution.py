"""What students install: the wheel, the sdist, a git URL and the bundle. None may hold an answer."""

import shutil
import sys
import tarfile
import zipfile

import pytest

from course.notebooks import cells
from tests.answers import COURSE
from tests.courses import LESSON, NOTEBOOK, Submission, copy_course, run, svm_course
from tests.environments import borrowing_venv
from tests.leaks import leaks


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    root = copy_course(tmp_path_factory.mktemp("clone"), COURSE.lessons)
    shutil.copytree(COURSE.root / "tests", root / "tests", ignore=shutil.ignore_patterns("__pycache__"))
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Course"]):
        run(*git, *command, cwd=root)
    run(sys.executable, "-m", "build", "--no-isolation", cwd=root)
    svm_course("bundle", cwd=root)
    return root


def test_the_search_for_leaks_finds_the_masters():
    found = leaks(NOTEBOOK, COURSE.lessons[LESSON].read_bytes())
    assert {"solutions.perceptron.pocket", "a hidden call", "a marking scheme"} < set(found)


def test_nothing_for_students_holds_an_answer(clone):
    with tarfile.open(next(clone.glob("dist/*.tar.gz"))) as archive:
        contents = [
            {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}
        ]
    for path in (*clone.glob("dist/*.whl"), clone / "svm-course.zip"):
        with zipfile.ZipFile(path) as archive:
            contents.append({name: archive.read(name) for name in archive.namelist()})
    package = [p for p in (clone / "course").rglob("*.*") if p.is_file() and "__pycache__" not in p.parts]
    assert len(contents) == 3
    for files in contents:
        assert {name: found for name, content in files.items() if (found := leaks(name, content))} == {}
        assert sum(name.endswith(".ipynb") for name in files) == len(COURSE.lessons)
        assert [
            p for p in package if not any(n.endswith(p.relative_to(clone).as_posix()) for n in files)
        ] == []


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_outside_the_checkout(clone, tmp_path, origin):
    programs = borrowing_venv(tmp_path / "venv")
    package = next(clone.glob("dist/*.whl")) if origin == "wheel" else f"git+{clone.as_uri()}"
    run(
        programs / "python",
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        package,
        cwd=tmp_path,
    )
    assert "No module named" in run(programs / "python", "-c", "import solutions", cwd=tmp_path, ok=False)
    assert "12 lessons copied" in run(programs / "svm-course", "start", "work", "--no-launch", cwd=tmp_path)
    mine = tmp_path / "work" / LESSON / NOTEBOOK
    mine.write_bytes(work := bytes(Submission().solve()))
    assert "0 lessons copied" in run(programs / "svm-course", "start", "work", "--no-launch", cwd=tmp_path)
    assert mine.read_bytes() == work
    assert "6 of 6 exercises pass" in run(programs / "svm-course", "check", cwd=mine.parent)


def test_the_bundle_runs_with_no_checkout(clone, tmp_path):
    shutil.unpack_archive(clone / "svm-course.zip", tmp_path)
    home = tmp_path / "svm-course"
    borrowing_venv(home / ".venv")
    assert "12 lessons copied" in run(sys.executable, "launch.py", "start", "--no-launch", cwd=home)
    output = run(sys.executable, "launch.py", "check", f"my-lessons/{LESSON}", cwd=home)
    assert "0 of 6 exercises pass" in output and "Setting up" not in output


@pytest.mark.parametrize("lesson", COURSE.lessons)
def test_a_notebook_without_the_package_says_how_to_install_it(lesson, monkeypatch):
    setup = next(cell for cell in cells.load(COURSE.released(lesson))["cells"] if cell["id"] == "setup")
    monkeypatch.setitem(sys.modules, "course", None)
    with pytest.raises(ImportError, match="python3 launch.py"):
        exec(setup["source"], {})
