from contextlib import closing

import pytest

from voicemind.storage.store import Store


@pytest.fixture
def data(tmp_path):
    return tmp_path / "what? a #folder"


@pytest.fixture
def reports():
    return []


@pytest.fixture
def opened(data, reports):
    return lambda: closing(Store(data, reports.append))
