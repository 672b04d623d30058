"""What must hold on both pages in every phase. One tour of a real hub gathers the facts for all these tests."""

from collections import defaultdict
from contextlib import closing
from pathlib import Path

import pytest

from tests.browser.pages import PHONE, TELEVISION, Devices
from tests.browser.tour import Tour
from tests.support.hub import Hub

pytestmark = pytest.mark.slow

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
FIXED_NAMES = ("Join", "Start game", "Ready", "Play", "Refocus", "Shuriken", "Yes", "No")
PHONE_SHAPES = [(320, 568, 100), (390, 720, 100), (667, 340, 100), (1280, 720, 100), (320, 568, 200), (667, 340, 200)]
TABLE_SHAPES = [(1280, 720, 100), (320, 568, 100), (320, 568, 200), (1280, 720, 200)]
IN_PLAY = ("playing", "eyes_free", "face_down")

# axe cannot measure contrast over the hills behind the page, so the whole page gets their colour, the harder case.
RUN_AXE = """async () => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("body::before, .cues { display: none } html { background: var(--land) }");
  document.adoptedStyleSheets = [sheet];
  const { violations } = await axe.run({ rules: { "target-size": { enabled: true } }, resultTypes: ["violations"] });
  document.adoptedStyleSheets = [];
  return violations.flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.target}`));
}"""
OVERFLOW = """() => {
  const width = document.documentElement.clientWidth;
  const outside = box => box.width > 1 && (box.left < -1 || box.right > width + 1);
  const parts = [...document.querySelectorAll("button, input, summary, h1, h2, p, li, .card")]
    .filter(part => part.checkVisibility() && !part.closest(".unseen, .cues, .sky, .framed .shared"));
  const cut = part => part.matches("button") && part.scrollWidth > part.clientWidth + 1;
  const wrong = parts.filter(part => outside(part.getBoundingClientRect()) || cut(part));
  return [...(document.documentElement.scrollWidth > width ? ["the page"] : []), ...wrong.map(one => one.textContent)];
}"""
# Each control is scrolled to as a finger could: never within a box that only hides its overflow.
GEOMETRY = """() => {
  for (const shield of document.querySelectorAll(".shield")) shield.remove(); // The last tap's, which is about to go.
  const root = document.querySelector("dialog[open]") ?? document;
  const controls = [...root.querySelectorAll("button, input, summary")].filter(one => one.checkVisibility());
  const fault = control => {
    const parents = [];
    for (let one = control.parentElement; one; one = one.parentElement) parents.push(one);
    control.scrollIntoView({ block: "center" });
    if (parents.some(one => one.scrollLeft || (one.scrollTop && getComputedStyle(one).overflowY === "hidden")))
      return "cannot be scrolled to";
    const box = control.getBoundingClientRect();
    if (box.width < 24 || box.height < 24) return "is too small";
    const frames = parents.filter(one => getComputedStyle(one).overflowY !== "visible" && one.clientHeight);
    const within = (inner, outer) => inner.left > outer.left - 1 && inner.right < outer.right + 1 &&
      inner.top > outer.top - 1 && inner.bottom < outer.bottom + 1;
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    if (![screen, ...frames.map(one => one.getBoundingClientRect())].every(frame => within(box, frame)))
      return "is cut off";
    const contents = [...control.querySelectorAll("*")].filter(one => one.checkVisibility() && !one.closest(".card *"));
    if (control.matches("button") && (control.scrollHeight > control.clientHeight + 2 ||
      !contents.every(one => within(one.getBoundingClientRect(), box)))) return "does not hold its words";
    // A cue's word lets taps through, and would still hide what is under it.
    for (const notice of document.querySelectorAll(".cues p")) notice.style.pointerEvents = "auto";
    const spots = [[0.5, 0.5], [0.5, 0.1], [0.5, 0.9], [0.2, 0.5], [0.8, 0.5]];
    const hits = spots.map(([x, y]) => document.elementFromPoint(box.x + x * box.width, box.y + y * box.height));
    const other = hits.find(hit => !control.contains(hit));
    return other === undefined ? null : `is covered by ${other?.tagName} ${other?.className}`;
  };
  const name = one => one.id || one.ariaLabel || one.textContent;
  const faults = controls.flatMap(one => [fault(one)].filter(Boolean).map(how => `${name(one)} ${how}`));
  for (const one of document.querySelectorAll("*")) one.scrollTop &&= 0;
  return [controls.length, faults];
}"""
PLACES = """() => Object.fromEntries(
  [".big", ".my-hand", ".the-table", ".refocus", ".tools .shuriken", ".opens-menu", ".where", ".reports .mistake",
   ".reports .level_complete", ".referee .offers button:nth-child(2)"].flatMap(name => {
    const control = document.querySelector(name);
    const { left, top, right, bottom } = control?.getBoundingClientRect() ?? {};
    return control?.checkVisibility() ? [[name, [left, top, right, bottom].map(Math.round)]] : [];
  }))"""
MOVING_FOR = "ms => document.getAnimations().filter(one => one.effect.getComputedTiming().endTime > ms).length"


@pytest.fixture(scope="module")
def found(browser, tmp_path_factory):
    assert AXE.exists(), "axe-core is missing. Run `npm ci`."
    facts = defaultdict(dict)
    for code in ("en", "ko"):
        with Hub("--language", code, data=tmp_path_factory.mktemp("data")) as hub, closing(Devices(browser)) as devices:
            tour = Tour(hub, devices, code)
            for scene in tour.scenes():
                for name, screen in (("phone", tour.phone), ("table", tour.table)):
                    if code == "en":
                        _inspect(screen, scene, name, facts)
                    _measure(screen, code, scene, name, facts)
            assert devices.faults == []
    return facts


def _inspect(screen, scene, name, facts):
    page = screen.page
    if scene in IN_PLAY:
        page.emulate_media(reduced_motion="no-preference")
        facts["moving"][scene, name] = page.evaluate(MOVING_FOR, 2000)
        page.emulate_media(reduced_motion="reduce")
    facts["moving_when_reduced"][scene, name] = page.evaluate(MOVING_FOR, 0)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        facts["axe"][scene, name, scheme] = page.evaluate(RUN_AXE)
    if scene not in ("menu", "eyes_free_menu", "hear_my_cards", "corrections"):
        facts["ambiguous"][scene, name] = [word for word in FIXED_NAMES if screen.button(word).count() > 1]


def _measure(screen, code, scene, name, facts):
    page = screen.page
    for shape in PHONE_SHAPES if name == "phone" else TABLE_SHAPES:
        _reshape(page, *shape)
        facts["overflow"][code, scene, name, shape] = page.evaluate(OVERFLOW)
        facts["places"][code, name, shape, scene] = page.evaluate(PLACES)
        checked, facts["geometry"][code, scene, name, shape] = page.evaluate(GEOMETRY)
        assert checked or name == "table", "A phone always has a control."
        if name == "table" and shape[0] > 1000 and shape[2] == 100:
            facts["scrolls"][code, scene, shape] = page.evaluate("document.documentElement.scrollHeight > innerHeight")
        if name == "phone" and scene in IN_PLAY:
            box = page.locator(".big").bounding_box()
            facts["play"][code, scene, shape] = box["width"] * box["height"] / (shape[0] * shape[1])
    _reshape(page, *(PHONE if name == "phone" else TELEVISION).values(), 100)


def _reshape(page, width, height, text):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("size => { document.documentElement.style.fontSize = size }", "" if text == 100 else f"{text}%")


def _assert_none(results):
    assert results
    faults = [f"{key}: {value}" for key, value in results.items() if value]
    assert not faults, "\n".join(faults)


def test_axe_finds_no_violation_dark_or_light(found):
    _assert_none(found["axe"])


def test_nothing_overflows_at_320_px_sideways_or_with_200_percent_text(found):
    _assert_none(found["overflow"])


def test_each_control_is_whole_can_be_scrolled_to_and_is_what_a_tap_on_it_hits(found):
    _assert_none(found["geometry"])


def _places(found, control, wanted):
    """All the boxes that the control has in the wanted scenes, for each language, page and shape."""
    boxes = defaultdict(set)
    for (*screen, scene), places in found["places"].items():
        if wanted(scene, screen[1]):
            boxes[tuple(screen)].add(tuple(places[control]))
    assert boxes
    return boxes


@pytest.mark.parametrize(
    ("control", "edges"),
    [
        (".my-hand", "left top"),
        (".opens-menu", "top"),
        (".the-table", "right top"),
        (".refocus", "left bottom"),
        (".where", "bottom"),
        (".tools .shuriken", "right bottom"),
        (".big", "left right"),
    ],
)
def test_eyes_free_controls_keep_one_place_by_an_edge_or_a_corner(found, control, edges):
    shrunk = ("eyes_free_vote", "eyes_free_refereeing") if control == ".big" else ()
    boxes = _places(
        found, control, lambda scene, page: page == "phone" and "eyes_free" in scene and scene not in shrunk
    )
    for (_, _, (width, height, _)), [box] in boxes.items():
        gaps = {"left": box[0], "top": box[1], "right": width - box[2], "bottom": height - box[3]}
        assert [gaps[edge] for edge in edges.split()] == [0] * len(edges.split())


def test_during_a_question_the_very_middle_is_still_the_big_button(found):
    for (_, _, (_, height, _)), [box] in _places(found, ".big", lambda *at: at == ("eyes_free_vote", "phone")).items():
        assert box[1] < height / 2 < box[3]


@pytest.mark.parametrize("control", [".reports .mistake", ".reports .level_complete"])
def test_the_referees_buttons_are_large_and_keep_their_places_along_the_bottom_edge(found, control):
    boxes = _places(found, control, lambda scene, _: scene.startswith(("real_cards", "refereeing", "offline")))
    for (*_, shape), [(left, top, right, bottom)] in boxes.items():
        assert (right - left > shape[0] / 3, bottom - top >= 64, 0 <= shape[1] - bottom <= 32) == (True,) * 3, shape


def test_undo_keeps_its_place_too_on_an_upright_phone(found):
    boxes = _places(
        found, ".referee .offers button:nth-child(2)", lambda scene, _: scene.startswith(("real_c", "refer"))
    )
    assert [len(boxes[code, "phone", (390, 720, 100)]) for code in ("en", "ko")] == [1, 1]


def test_the_table_fits_a_television_without_scrolling(found):
    _assert_none(found["scrolls"])


def test_play_fills_over_a_quarter_of_the_screen_in_every_mode(found):
    _assert_none({key: share <= 0.25 and share for key, share in found["play"].items()})


def test_eyes_free_gives_play_over_seven_tenths_of_a_phone(found):
    assert found["play"]["en", "eyes_free", (390, 720, 100)] > 0.7


def test_part_of_a_fixed_name_finds_at_most_one_button(found):
    _assert_none(found["ambiguous"])


def test_nothing_keeps_moving_during_play(found):
    _assert_none(found["moving"])


def test_nothing_moves_for_those_who_ask_for_reduced_motion(found):
    _assert_none(found["moving_when_reduced"])
