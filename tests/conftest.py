import pickle

import pytest

from course import toolbox
from tests.courses import copy_course


@pytest.fixture
def course(tmp_path):
    return copy_course(tmp_path / "course")


@pytest.fixture(scope="module")
def remembered_fits():
    """The samples of an exercise pose the same few QPs thousands of times, so solve each once."""
    solve, known = toolbox.solve_qp, {}

    def solve_once(*args, **kwargs):
        if (key := pickle.dumps((args, kwargs))) not in known:
            known[key] = solve(*args, **kwargs)
        return known[key].copy()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(toolbox, "solve_qp", solve_once)
        yield
