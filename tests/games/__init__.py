"""Small games for tests, which `tests/conftest.py` installs as plug-ins."""
