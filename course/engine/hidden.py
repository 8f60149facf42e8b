"""Loads a lesson's hidden criteria from a course directory."""

import importlib
import os
import sys
from pathlib import Path

from course.engine.exercise import Criteria
from course.errors import CourseError


def load_hidden(package: str, topic: str, root: Path | None) -> tuple[Criteria, str]:
    """The criteria in `package.topic`, looked for in `root` first, and the seed of their inputs."""
    search_path = list(sys.path)
    if root is not None:
        sys.path.insert(0, str(root))
    try:
        seed = os.environ.get("SVM_COURSE_SEED") or str(importlib.import_module(package).SEED)
        return importlib.import_module(f"{package}.{topic}").criteria, seed
    except Exception as error:
        raise CourseError(
            f"The hidden checks in {package}/{topic}.py cannot be loaded ({type(error).__name__}: {error}). "
            "Mend that before grading."
        ) from error
    finally:
        sys.path[:] = search_path
