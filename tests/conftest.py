import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real image sets, which is not part of the repository."""
    if not os.environ.get("EYECHART_DATA"):
        pytest.skip("EYECHART_DATA is not set")
    return Path(os.environ["EYECHART_DATA"])


def pytest_collection_modifyitems(items):
    for item in items:
        if "real_data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
