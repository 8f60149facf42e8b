import pytest

from tests.courses import copy_course


@pytest.fixture
def course(tmp_path):
    return copy_course(tmp_path / "course")
