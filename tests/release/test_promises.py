"""Programs written against a release keep working, and what users stored with it opens whole, in every later one."""

import pytest

import voicemind
from tests.release import facts
from tests.release.conversation import Conversation
from tests.release.recordings import RELEASES, breaks, read

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def every(pattern):
    paths = [path for release in RELEASES for path in sorted(release.glob(pattern))]
    assert paths, f"No release has recorded {pattern}"
    return pytest.mark.parametrize("path", paths, ids=lambda path: f"{path.parents[1].name}-{path.stem}")


def replay(path, data):
    """Return the hub's warnings, once it has answered every step as it did when it was recorded."""
    with Conversation(path.parents[1], data) as conversation:
        for step in read(path):
            conversation.replay(step)
    return conversation.hub.warnings


def test_this_release_has_been_recorded():
    assert ".".join(voicemind.__version__.split(".")[:2]) in [release.name for release in RELEASES]


@every_release
@pytest.mark.parametrize("fact", facts.QUICK, ids=lambda fact: fact.__name__)
def test_the_public_surface_only_grows(release, fact):
    assert breaks(read(release / f"{fact.__name__}.json"), fact()) == []


@every("conversations/*.jsonl")
def test_the_routes_and_the_socket_answer_as_they_did(path, tmp_path):
    assert replay(path, tmp_path / "data") == []


@pytest.mark.slow
@every_release
def test_hear_prints_the_same_json(release):
    assert breaks(read(release / "heard.json"), facts.heard()) == []


@every("openings/*.jsonl")
def test_what_was_stored_opens_whole_and_plays_on(path, tmp_path):
    warnings = replay(path, tmp_path / "data")
    assert [line for line in warnings if "satellite" not in line] == []  # The settings' satellite never answers.


@every_release
def test_every_setting_keeps_its_value(release):
    assert breaks(read(release / "settings.json"), facts.settings(release / "stored/settings.toml")) == []


@every_release
def test_the_recognizer_that_the_doctor_chose_still_comes_first(release, tmp_path):
    """The default is no promise, so the other choice is tried too: one of the two must differ from it."""
    stored, order = release / "stored/recognizer.json", read(release / "recognizers.json")["with the stored choice"]
    (tmp_path / "other.json").write_text(stored.read_text().replace(*order))
    assert (facts.recognizers_tried(stored), facts.recognizers_tried(tmp_path / "other.json")) == (order, order[::-1])


@pytest.mark.parametrize(
    ("then", "now", "holds"),
    [
        ({"lives": 2}, {"lives": 2, "luck": 1}, True),
        ({"lives": 2}, {"hearts": 2}, False),
        ({"ready": True}, {"ready": 1}, False),
        ({"pile": [4, 17]}, {"pile": [17, 4]}, False),
        ({"pile": [4]}, {"pile": [4, 17]}, False),
        ({"can": ["no", "yes"]}, {"can": ["yes", "maybe", "no"]}, True),
        ({"can": ["no", "yes"]}, {"can": ["yes"]}, False),
        ({"least": 2, "most": 6}, {"least": 1, "most": None}, True),
        ({"most": 6}, {"most": 5}, False),
        ({"required": False}, {"required": True}, False),
        ({"signature": ["seat", "card"]}, {"signature": ["seat", "card=1", "at=0"]}, True),
        ({"signature": ["seat"]}, {"signature": ["seat", "card"]}, False),
        ({"signature": ["seat", "at=0"]}, {"signature": ["seat", "at=1"]}, False),
    ],
)
def test_an_addition_keeps_the_promise_and_a_change_breaks_it(then, now, holds):
    assert (breaks(then, now) == []) is holds
