"""modcma does not install on Python 3.13."""

from importlib.util import find_spec

import pytest

HAS_MODCMA = find_spec("modcma") is not None
needs_modcma = pytest.mark.skipif(not HAS_MODCMA, reason="the modcma library is not installed")
