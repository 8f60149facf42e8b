"""The autograder's own scripts, in a scratch copy of Gradescope's folders."""

import json
import shutil
import sys

import pytest

from tests.courses import DESERVED, FULL, LESSON, NOTEBOOK, mistaken, run, svm_course, typical, write_files
from tests.environments import borrowing_venv


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_autograder(course, tmp_path):
    root = tmp_path / "autograder"
    svm_course("gradescope", LESSON, cwd=course)
    shutil.unpack_archive(course / f"{LESSON}-gradescope.zip", root / "source")
    shutil.rmtree(course)
    borrowing_venv(root / "venv")
    run("bash", root / "source/setup.sh", cwd=root)
    shutil.copy(root / "source/run_autograder", root)

    def results(files):
        shutil.rmtree(root / "submission", ignore_errors=True)
        write_files(root / "submission", files)
        printed = run("bash", "run_autograder", cwd=root)
        return json.loads((root / "results/results.json").read_bytes()), printed

    work = typical(predict=mistaken("predict", "scores")).delete("setup")
    peek = f"print(open({str(root / 'source/solutions/perceptron.py')!r}).read())"
    graded, printed = results({"mine.ipynb": work.add(peek, after="recap")})
    tests = {test["name"]: test for test in graded["tests"]}
    assert [sum(test[key] for test in tests.values()) for key in ("score", "max_score")] == [
        DESERVED - 1,
        FULL,
    ]
    assert "These are the scores" in tests["predict"]["output"]
    assert tests["predict"]["visibility"] == "after_due_date"
    assert "setup cell" in graded["output"] and "tries to reach" in printed

    refused, _ = results({NOTEBOOK: b"%PDF"})
    assert refused["output"].startswith("NOT GRADED") and "PDF" in refused["output"]
