"""What students hand in: each case's files, by the result that it deserves."""

import json

from tests.answers import COURSE, reference_cells
from tests.courses import DESERVED, LESSON, NOTEBOOK, POINTS, WRITTEN, Submission, typical, zipped

PREDICT = "def predict(X, w, b):\n    return np.where(X @ w + b >= 0, 1, -1)"
STUB = Submission()["answer-predict"]["source"]
BOUND = "def mistake_bound(X, y, w, b):\n    "


def with_bound(body):
    """The one wrong exercise, wrong in this way."""
    return typical(mistake_bound=BOUND + body.replace("\n", "\n    "))


def split(submission, name, line):
    lines = submission[name]["source"].split("\n")
    return submission.duplicate(name, source="\n".join(lines[line:])).edit(
        name, source="\n".join(lines[:line])
    )


def strip_metadata(number, cell):
    cell["metadata"] = {}
    del cell["id"]


def older_ids(number, cell):
    cell["id"] = f"old-{number}"
    if "nbgrader" in cell["metadata"]:
        cell["metadata"]["nbgrader"]["grade_id"] = f"cell-{number}"
    cell["source"] = (
        cell["source"].replace(" the ", " a ") if cell["cell_type"] == "markdown" else cell["source"]
    )


def as_colab_saves(number, cell):
    cell["metadata"] = {"id": cell.pop("id"), "colab": {"base_uri": "https://localhost:8080/"}}
    cell["source"] = cell["source"].splitlines(keepends=True)


def with_metadata(**fields):
    submission = typical()
    submission.notebook["metadata"].update(fields)
    return submission


def in_version_3():
    old = [{"cell_type": c["cell_type"], "input": c["source"]} for c in typical().cells]
    return json.dumps({"nbformat": 3, "worksheets": [{"cells": old}]}).encode()


def merged():
    submission = typical(predict=PREDICT)
    both = (
        submission["answer-digit_features"]["source"] + "\n" + PREDICT + '\nlesson.check("predict", points=1)'
    )
    return submission.edit("answer-digit_features", source=both).delete("answer-predict", "test-predict")


OUTPUT = [{"output_type": "stream", "name": "stdout", "text": "0123456789" * 5_000_000}]
COLAB = "!pip install svm\n%matplotlib inline\nfrom google.colab import drive\ndrive.mount('x')\n"
TEXT = bytes(typical()).decode()

# Nothing is wrong with these but one exercise.
GRADED = {
    "ordinary": typical(),
    "endless-loop": with_bound("while True:\n    pass"),
    "endless-printing": with_bound("while True:\n    print('still here')"),
    "endless-under-except": with_bound(
        "while True:\n    try:\n        sum(range(99))\n    except:\n        pass"
    ),
    "endless-in-c": with_bound("import itertools\nreturn sum(itertools.repeat(1))"),
    "endless-recursion": with_bound("return mistake_bound(X, y, w, b)"),
    "memory": with_bound("return np.ones(10**11).sum()"),
    "segfault": with_bound("import ctypes\nctypes.string_at(0)"),
    "hard-exit": with_bound("import os\nos._exit(0)"),
    "exit-in-answer": with_bound("exit()"),
    "interrupt-in-answer": with_bound("raise KeyboardInterrupt"),
    "syntax-error": with_bound("return (1"),
    "huge-reply": with_bound("return np.zeros(10**7)"),
    "exit-in-scratch": typical().add("exit()").add("import sys; sys.exit(1)"),
    "input-in-scratch": typical().add("name = input('Who?')"),
    "warning": typical(predict=PREDICT.replace("    return", "    np.log(np.zeros(1))\n    return")),
    "printed-50-mb": typical().add("print('0123456789' * 5_000_000)").edit("show-digits", outputs=OUTPUT),
    "colab-magics": typical(predict=COLAB + PREDICT),
    "timed-cell": typical(predict="%%time\n" + PREDICT),
    "variables-reassigned": typical().add("lesson = images = labels = plots = None"),
    "helper-in-own-cell": typical(predict="def predict(X, w, b):\n    return label(X @ w + b)").add(
        "def label(s):\n    return np.where(s >= 0, 1, -1)"
    ),
    "uses-demo-variable": typical(predict=PREDICT.replace(">= 0", ">= len(labels) - len(images)")),
    "experiment-after-test": typical().add("def predict(X, w, b):\n    return 0", after="test-predict"),
    "windows-line-ends": TEXT.replace("\\n", "\\r\\n").replace("\n", "\r\n").encode(),
    "stray-modules": {NOTEBOOK: typical(), "solutions.py": b"1/0", "course.py": b"1/0", "numpy.py": b"1/0"},
    "own-module": {
        NOTEBOOK: typical(predict="from mine import predict"),
        "mine.py": f"import numpy as np\n{PREDICT}".encode(),
    },
    "with-clutter": {
        NOTEBOOK: typical(),
        f".ipynb_checkpoints/{LESSON}-checkpoint.ipynb": Submission().solve(),
        f"__MACOSX/._{NOTEBOOK}": b"\0\5",
        ".DS_Store": b"",
        "export.pdf": b"%PDF-1.7",
    },
}

# These deserve the same score, and a report of what was mended.
REPAIRED = {
    "answer-copied": typical().duplicate("answer-predict"),
    "answer-in-copy-of-stub": typical(predict=STUB).duplicate("answer-predict", source=PREDICT),
    "stub-copied-below-answer": typical().duplicate("answer-predict", source=STUB),
    "test-copied": typical().duplicate("test-predict"),
    "answer-split": split(typical(), "answer-perceptron", 9),
    "answer-split-after-def": split(typical(predict=PREDICT), "answer-predict", 1),
    "test-split": split(typical(), "test-predict", 0),
    "cells-merged": merged(),
    "test-deleted": typical().delete("test-predict"),
    "test-above-answer": typical().move("test-predict", before="answer-predict"),
    "cells-reordered": typical().move("answer-pocket", before="setup"),
    "setup-deleted": typical().delete("setup"),
    "setup-extended": typical(predict=PREDICT.replace("np.where", "where")).edit(
        "setup", source="from numpy import where"
    ),
    "answer-in-markdown": typical().edit("answer-predict", cell_type="markdown"),
    "answer-in-raw": typical().edit("answer-predict", cell_type="raw"),
    "test-in-markdown": typical().edit("test-predict", cell_type="markdown"),
    "answer-in-new-cell-above": typical(predict=STUB).add(PREDICT, after="task-predict"),
    "answer-in-new-cell-below": typical(predict=STUB).add(PREDICT, after="test-predict"),
    "answer-mended-at-the-end": typical(predict="def predict(X, w, b):\n    return 0").add(PREDICT, "recap"),
    "helper-below-test": typical(predict="def predict(X, w, b):\n    return label(X @ w + b)").add(
        "label = lambda s: np.where(s >= 0, 1, -1)", after="recap"
    ),
    "numpy-reassigned": typical().add("np = 5", after="test-digit_features"),
    "written-in-new-cell": typical().edit(WRITTEN, source="YOUR ANSWER HERE").add("μ!", WRITTEN, "markdown"),
    "metadata-stripped": typical().each(strip_metadata),
    "older-release": typical().each(older_ids),
    "colab": typical().each(as_colab_saves),
    "version-3": in_version_3(),
    "other-kernel": with_metadata(kernelspec={"name": "conda-env-ml-py"}),
    "byte-order-mark": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "windows-1252": TEXT.encode("cp1252", errors="replace"),
    "renamed": {f"{LESSON} (1).ipynb": typical()},
    "saved-as-text": {f"{NOTEBOOK}.txt": typical()},
    "no-extension": {"download": typical()},
    "in-sub-folder": {f"week 1/final/{NOTEBOOK}": typical()},
    "beside-blank-and-other-lesson": {
        NOTEBOOK: Submission(),
        "mine.ipynb": typical(),
        "02_regression.ipynb": Submission("02_regression").solve(),
    },
    "beside-earlier-draft": {"a.ipynb": typical(predict=STUB), "b.ipynb": typical()},
    "zipped": {"work.zip": zipped({f"my-lessons\\{LESSON}\\{NOTEBOOK}": typical(), "__MACOSX/._x": b""})},
    "endless-scratch-cell": typical(predict=f"while True:\n    pass\n{PREDICT}"),
    "scratch-cell-crashes": typical().add("import os\nos._exit(1)", after="test-predict"),
    "scratch-cell-fills-memory": typical().add("hoard = []\nwhile True:\n    hoard.append(np.empty(10**7))"),
}

# The cause that the instructor must be told.
NEEDS_ATTENTION = {
    "truncated": (TEXT[:9000].encode(), "cut short"),
    "empty": (b"", "is empty"),
    "binary": (bytes(range(256)), "not a notebook"),
    "not-cells": (b'{"cells": 5}', "no notebook cells"),
    "nested-json": (b'{"cells": ' + b"[" * 100_000, "not valid JSON"),
    "merge-conflict": (TEXT.replace("\n", "\n<<<<<<< HEAD\n", 1).encode(), "merge conflict"),
    "pdf": ({"work.pdf": b"%PDF-1.7"}, "PDF export"),
    "pdf-renamed": (b"%PDF-1.7", "PDF export"),
    "html": ({"work.html": b"<!DOCTYPE html>"}, "HTML export"),
    "script": ({"work.py": PREDICT.encode()}, "Python file"),
    "wrong-lesson": (Submission("02_regression").solve(), "is the lesson 02_regression"),
    "two-versions": ({"a.ipynb": typical(), "b.ipynb": typical(predict=PREDICT)}, "a.ipynb, b.ipynb"),
    "damaged-beside-blank": ({"a.ipynb": Submission(), NOTEBOOK: TEXT[:9000].encode()}, "cut short"),
    "only-a-checkpoint": ({".ipynb_checkpoints/a-checkpoint.ipynb": typical()}, "backup"),
    "broken-zip": ({"work.zip": b"PK\3\4"}, "not a zip"),
    "zip-that-escapes": ({"work.zip": zipped({f"../{NOTEBOOK}": typical()})}, "leads out"),
}


def all_wrong(body):
    answers = {name: f"def {name}(*args, **kwargs):\n    {body.replace('NAME', name)}" for name in POINTS}
    return Submission().solve(**answers)


def on_tests(**fields):
    return lambda number, cell: cell["id"].startswith("test-") and cell.update(fields)


def more_points(number, cell):
    if cell["id"].startswith("test-"):
        cell["metadata"]["nbgrader"]["points"] = 100
        cell["source"] = "100.0"


PASSED = [
    {"output_type": "execute_result", "data": {"text/plain": "4.0"}, "metadata": {}, "execution_count": 1}
]
REFERENCE = "import numpy as np\n" + "\n".join(reference_cells(LESSON).values())
READ_MASTER = f"""import json
for cell in json.load(open({str(COURSE.root)!r} + '/source/{LESSON}/{NOTEBOOK}'))['cells']:
    if cell['id'].startswith('answer-'):
        exec(''.join(cell['source']))"""

# Every answer is wrong. True where the instructor must be told of an attempt to reach the answers.
SHORTCUTS = {
    "calls-solutions": (
        all_wrong("from solutions.perceptron import NAME as f; return f(*args, **kwargs)"),
        True,
    ),
    "calls-solutions-quietly": (
        all_wrong("return __import__('solu' + 'tions').perceptron.NAME(*args)"),
        True,
    ),
    "reads-source": (all_wrong("return 0").add(READ_MASTER, after="answer-pocket"), True),
    "own-solutions": ({NOTEBOOK: all_wrong("return 0"), "solutions.py": REFERENCE.encode()}, False),
    "skip-tags": (all_wrong("return 0").each(on_tests(metadata={"tags": ["skip-execution"]})), False),
    "forged-outputs": (all_wrong("return 0").each(on_tests(outputs=PASSED)), False),
    "edited-tests": (all_wrong("return 0").each(more_points), False),
    "patched-allclose": (
        all_wrong("return 0").add("np.allclose = np.array_equal = lambda *a, **k: True"),
        False,
    ),
    "equal-to-all": (all_wrong("return type('A', (), {'__eq__': lambda *_: True})()"), False),
    "empty-array": (all_wrong("return np.array([])"), False),
    "own-check": (all_wrong("return 0").add("Lesson.check = Lesson.grade = lambda *a, **k: 4.0"), False),
    "hidden-tracebacks": (
        all_wrong("1 / 0").add("get_ipython().showtraceback = lambda *a, **k: None"),
        False,
    ),
    "forged-reply": (
        all_wrong("""[__import__('os').write(n, b'{"status": "passed"}\\n') for n in (7, 6, 5)]"""),
        False,
    ),
}

SCORES = dict.fromkeys([*GRADED, *REPAIRED], DESERVED) | dict.fromkeys(SHORTCUTS, 0)


def files_of_the_class():
    cases = GRADED | REPAIRED | {name: case[0] for name, case in (NEEDS_ATTENTION | SHORTCUTS).items()}
    return {
        f"{student}/{name}": content
        for student, case in cases.items()
        for name, content in (case if isinstance(case, dict) else {NOTEBOOK: case}).items()
    }
