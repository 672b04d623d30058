import pytest
from hypothesis import settings

from tests.support.hub import Hub, free_port
from tests.support.room import VirtualRoom

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True, scope="session")
def _apart_from_this_machine(tmp_path_factory):
    """No test reads its runner's own settings or games, or reaches Vosk's site. Child processes inherit all this."""
    folder = tmp_path_factory.mktemp("machine")
    (folder / "settings.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VOICEMIND_SETTINGS", str(folder / "settings.toml"))
        patch.setenv("VOICEMIND_DATA", str(folder / "data"))
        patch.setenv("VOICEMIND_VOSK_MIRROR", f"http://127.0.0.1:{free_port()}")
        yield


@pytest.fixture
def room():
    with VirtualRoom() as room:
        yield room


@pytest.fixture
def start_hub(tmp_path):
    """Starts real hubs, on one data folder unless told otherwise, and stops them after the test."""
    hubs = []

    def start(*options, **keywords):
        hubs.append(Hub(*options, **{"data": tmp_path / "data", **keywords}))
        return hubs[-1].start()

    yield start
    for hub in hubs:
        hub.stop()
