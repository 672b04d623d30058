"""Chromium, and the phone page as a player handles it: by the roles and names of its controls."""

import json
import shutil
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

PHONE = {"width": 390, "height": 720}
SMALL = {"width": 360, "height": 540}
TELEVISION = {"width": 1280, "height": 720}
_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")

expect.set_options(timeout=20_000)


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, _NAMES)), None)
    assert program, f"The browser tests need one of {', '.join(_NAMES)} on the PATH."
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_OFFLINE) as browser:
        yield browser


class Screen:
    """One tab. `faults` collects uncaught errors and whatever the security policy had to block."""

    def __init__(self, context, url, faults):
        self.page, self._faults = context.new_page(), faults
        self.page.on("pageerror", lambda error: faults.append(error.stack))
        self.page.on("console", lambda note: faults.append(note.text) if "Security Policy" in note.text else None)
        self.page.goto(url)

    def another_tab(self):
        return Screen(self.page.context, self.page.url, self._faults)

    def button(self, name):
        """By any part of its name, so that a second match is an error."""
        return self.page.get_by_role("button", name=name)

    def tap(self, name):
        self.button(name).tap()

    def double_tap(self, name, gap):
        """Two taps stamped `gap` seconds apart, however slowly a busy machine delivers them."""
        control = self.button(name) if isinstance(name, str) else name
        control.tap(trial=True)
        box, input_ = control.bounding_box(), self.page.context.new_cdp_session(self.page)
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left", "clickCount": 1}
        began = time.time()
        for moment in (began, began + gap):
            time.sleep(max(0, moment - time.time()))  # The page and the hub act in the gap, as under a real finger.
            for kind in ("mousePressed", "mouseReleased"):
                input_.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": moment, **place})

    def put_finger_on(self, name):
        """Returns the function that lifts it, so many seconds after it came down."""
        self.button(name).tap(trial=True)
        box, input_ = self.button(name).bounding_box(), self.page.context.new_cdp_session(self.page)
        point, began = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}, time.time()
        input_.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point], "timestamp": began})

        def lift(after=None):
            moment = time.time() if after is None else began + after
            time.sleep(max(0, moment - time.time()))
            input_.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [], "timestamp": moment})

        return lift

    def join(self, name):
        self.page.get_by_label("Your name").fill(name)
        self.tap("Join")
        expect(self.page.get_by_label("Your name")).to_be_hidden()
        return self

    def open_menu(self, group=None):
        self.tap("Menu")
        menu = self.page.get_by_role("dialog")
        if group:
            details = menu.locator("details", has=self.page.locator("summary", has_text=group)).first
            if details.get_attribute("open") is None:
                details.locator("summary").first.tap()
        return menu

    def shows(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def at_level(self, level):
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(f"Level {level} of")

    @property
    def hand(self):
        """As the eye sees it."""
        return [int(text) for text in self.page.locator(".face .card, .rest .card").all_inner_texts()]

    @property
    def token(self):
        return json.loads(self.page.evaluate("sessionStorage['voicemind.1.token']"))


class Devices:
    """Each device has storage of its own."""

    def __init__(self, browser):
        self._browser, self._contexts, self.faults = browser, [], []

    def open(self, url, *, script=None, viewport=PHONE, moving=False, **options):
        """Animation is off unless asked for: drawn without a graphics card, it is most of what a test costs."""
        motion = "no-preference" if moving else "reduce"
        context = self._browser.new_context(viewport=viewport, has_touch=True, reduced_motion=motion, **options)
        self._contexts.append(context)
        if script:
            context.add_init_script(script)
        return Screen(context, url, self.faults)

    def close(self):
        for context in self._contexts:
            context.close()


def get_ready(screens, sockets=()):
    for socket in sockets:
        socket.sees(phase="focus")
        socket.send("ready")
    for screen in screens:
        screen.tap("Ready")
    for screen in screens:
        expect(screen.button("Play")).to_be_visible()
