"""The pages say when the hub cannot hear yet."""

import socket

import pytest
from playwright.sync_api import expect

from tests.browser.pages import TELEVISION

pytestmark = pytest.mark.slow

NOTICE = "The hub is getting ready to listen"


def test_both_pages_say_so_until_the_models_download_is_over(room, start_hub, devices, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        site = {"HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        hub = start_hub("--recognizer", "whisper", "--models", tmp_path, env=site | room.env)
        screens = devices.open(hub.url()), devices.open(hub.url("/table"), viewport=TELEVISION)
        screens[0].join("Ana")
        for screen in screens:
            screen.shows(NOTICE)
        assert not [line for line in hub.lines if line.startswith("Ready")]
    for screen in screens:
        expect(screen.page.get_by_text(NOTICE)).to_have_count(0)
    hub.says("^Ready: type start game")
