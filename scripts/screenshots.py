"""Remakes the pictures in docs/images from a real game. From the checkout: `python -m scripts.screenshots`."""

import base64
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from tests.browser.pages import TELEVISION, Devices, Screen, chromium
from tests.browser.tour import blunder, in_order, lay_in_order
from tests.support.hub import Hub, Phone, open_play, play_level

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SECONDS_A_NUMBER = 0.3  # A brisk table, so that the replay has a shape.
STYLE = """
body { margin: 0 }
div { display: inline-flex; align-items: center; gap: 20px; padding: 24px; border-radius: 24px; background: #d9d4e8 }
img { height: 440px; border: 7px solid #05060f; border-radius: 26px }
"""


def main() -> None:
    with (
        chromium() as browser,
        TemporaryDirectory() as data,
        Hub("--close-call", 0, data=data) as hub,
        closing(Devices(browser)) as devices,
    ):
        ana = devices.open(hub.url(), color_scheme="dark", device_scale_factor=2).join("Ana")
        ben = devices.open(hub.url(), color_scheme="light", device_scale_factor=2).join("Ben")
        table = devices.open(hub.url("/table"), color_scheme="dark", viewport=TELEVISION)
        sockets = [hub.phone(token=ana.token), hub.phone(token=ben.token), hub.phone("Cy")]
        sockets[0].send("start")
        for _ in range(2):
            play_level(*sockets)
        play_like_people(sockets)
        replay = shoot(ben)

        open_play(*sockets)
        lay_in_order(sockets, 4)
        compose(browser, "play.png", shoot(ana), shoot(table), shoot(ben))
        blunder(sockets)
        mistake = shoot(ana)
        for socket in sockets[:2]:
            socket.send("ready")
        focus = shoot(ana)
        while sockets[0].view["level"] < sockets[0].view["levels"]:
            play_level(*sockets)
        play_like_people(sockets)
        compose(browser, "moments.png", focus, replay, mistake, shoot(ben))

        hub.deal([12, 63], [27, 88], [41, 95])
        sockets[0].send("blind")
        play_level(*sockets)
        lay_face_down(sockets, 12, 27, 63, 41, 88, 95)
        table.shows("41 is below 63")
        compose(browser, "reveal.png", shoot(ben, wait=0), shoot(table, wait=0))


def play_like_people(sockets: list[Phone]) -> None:
    open_play(*sockets)
    top = 0
    for card, socket in in_order(sockets):
        time.sleep((card - top) * SECONDS_A_NUMBER + 0.7)
        socket.send("play", card=card)
        top = card
    for socket in sockets:
        socket.sees(lambda view: view["phase"] != "playing")


def lay_face_down(sockets: list[Phone], *cards: int) -> None:
    open_play(*sockets)
    for size, card in enumerate(cards):
        socket = next(one for one in sockets if card in one.view["hand"])
        socket.sees(pile_size=size)
        socket.send("play", card=card)


def shoot(screen: Screen, wait: int = 2500) -> bytes:
    screen.page.wait_for_timeout(wait)  # Until the cues have faded.
    return bytes(screen.page.screenshot())


def compose(browser: Browser, name: str, *shots: bytes) -> None:
    images = "".join(f'<img src="data:image/png;base64,{base64.b64encode(shot).decode()}">' for shot in shots)
    with closing(browser.new_page(viewport={"width": 1600, "height": 600})) as page:
        page.set_content(f"<style>{STYLE}</style><div>{images}</div>")
        page.locator("div").screenshot(path=IMAGES / name, omit_background=True)
    print(IMAGES / name)


if __name__ == "__main__":
    main()
