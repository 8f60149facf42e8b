"""Settings for the tests, and for nbval on source/ and release/."""

import os
import sys

import pytest

# Tests run side by side, and the lessons' matrices are too small to gain from threads.
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(name, "1")

# jsonschema takes seconds to import this optional checker of IRIs, which notebooks never use.
sys.modules.setdefault("rfc3987_syntax", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Under xdist, keep a notebook's cells, or tests that share a costly fixture, in one worker."""
    if config.pluginmanager.hasplugin("xdist"):
        for item in items:
            if item.path.name not in ("test_exercises.py", "test_same_as_stock.py"):
                item.add_marker(pytest.mark.xdist_group(item.path.relative_to(config.rootpath).as_posix()))
