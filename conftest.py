"""Settings for the tests, and for nbval on source/ and release/."""

import os
import sys

# Tests run side by side, and the lessons' matrices are too small to gain from threads.
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(name, "1")

# jsonschema takes seconds to import this optional checker of IRIs, which notebooks never use.
sys.modules.setdefault("rfc3987_syntax", None)
