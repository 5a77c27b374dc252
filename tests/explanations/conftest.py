from tests.native.conftest import build_cache  # noqa: F401
