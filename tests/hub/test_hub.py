"""The real command, in a process of its own."""

import json
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.hub import Hub, open_play, play_level, until


def started(hub, *names):
    phones = [hub.phone(name) for name in names]
    hub.type("Okay, START game!")
    return phones


def test_four_phones_play_to_a_win_and_on_into_blind_mode(start_hub):
    hub = start_hub()
    phones = started(hub, "Ana", "Ben", "Cy", "Dee")
    for _ in range(8):
        play_level(*phones)
    phones[0].sees(phase="won", lives=5, shurikens=3)
    hub.says("You have won")
    hub.type("blind mode")
    phones[0].sees(phase="focus", level=1, lives=5, shurikens=3, face_down=True)
    assert hub.warnings == []


def test_typed_lines_play_to_a_loss(start_hub):
    hub = start_hub()
    hub.deal([20], [60])
    hub.deal([15, 70], [45, 90])
    ana, _ = started(hub, "Ana", "Ben")
    for lives, too_soon in ((2, 60), (1, 45)):
        ana.sees(phase="focus", lives=lives)
        hub.type("we're ready")
        hub.type(f"I play {too_soon}")
    hub.says("That was your last life")
    ana.sees(phase="lost", lives=0)


def test_no_private_card_is_in_the_hubs_lines_warnings_or_log(start_hub):
    hub = start_hub()
    hands = [23, 41, 67, 88], [35, 52, 74, 96]  # None could also be a level or a count.
    hub.deal(*hands)
    phones = started(hub, "Ana", "Ben")
    for _ in range(3):
        play_level(*phones)
    hub.says(r"Level 4\.")
    first = len(hub.lines)
    open_play(*phones)
    assert tuple(phone.view["hand"] for phone in phones) == hands
    secret = {str(card) for hand in hands for card in hand}
    for sentence in ("status", "how many cards are left", "help", "use shuriken", "no", "who isn't ready"):
        hub.type(sentence)
    hub.says("We are waiting for")
    hub.stop()
    logged = [line.split(": ", 1)[-1] for line in (hub.data / "voicemind.log").read_text().splitlines()[1:]]
    written = " ".join([*hub.lines[first:], *hub.warnings, *logged])
    assert not secret & {word.strip(".,!?:") for word in written.split()}
    assert phones[0].token not in written


def test_chatter_gets_no_answer_and_a_number_that_is_no_card_gets_say_again(start_hub):
    hub = start_hub()
    open_play(*started(hub, "Ana", "Ben"))
    hub.says("Play is open")
    first = len(hub.lines)
    for sentence in ("I had forty-one!", "should we use a shuriken later?", "", "150"):
        hub.type(sentence)
    hub.says("say again")
    assert hub.lines[first:] == ["Sorry, say again?"]


def test_the_end_of_standard_input_does_not_stop_the_hub(start_hub):
    hub = start_hub()
    hub.process.stdin.buffer.write(b"\xff\xfe not text\r\nstatus")
    hub.process.stdin.close()
    hub.says("Nobody has joined")
    hub.phone("Ana")
    hub.says("Welcome, Ana")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one child")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_stops_it_cleanly(start_hub, name):
    hub = start_hub()
    started(hub, "Ana", "Ben")[0].sees(phase="focus")
    hub.process.send_signal(getattr(signal, name))
    assert (hub.process.wait(30), hub.stop(), hub.warnings) == (0, 0, [])


def test_after_a_kill_the_same_command_resumes_with_the_same_code(start_hub):
    hub = start_hub(code=None)
    hub.deal([15, 70], [45, 90])
    ana, ben = started(hub, "Ana", "Ben")
    play_level(ana, ben)
    open_play(ana, ben)
    code = hub.code
    hub.kill()
    hub.start()
    hub.says("Your game is safe, at level 2")
    assert hub.code == code
    hub.phone(token=ana.token).sees(phase="focus", hand=[15, 70])


@pytest.mark.slow
def test_with_no_sound_devices_and_no_model_it_says_so_and_plays_by_phone(start_hub, tmp_path):
    nowhere = {"PULSE_SERVER": f"unix:{tmp_path / 'none'}"}
    options = ("--recognizer", "vosk", "--models", tmp_path / "models", "--microphone", "none", "--loudspeaker", "none")
    hub = start_hub(*options, quiet=False, env=nowhere)
    play_level(*started(hub, "Ana", "Ben"))
    for missing in ("microphone", "loudspeaker", "cannot hear"):
        until(lambda missing=missing: missing in " ".join(hub.warnings), lambda: hub.warnings)
    assert (hub.listening(), hub.stop()) == (False, 0)
    assert "Traceback" not in " ".join(hub.warnings)


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--deck", "1"], "--deck"), (["--close-call", "-1"], "--close-call"), (["--satellite", "kitchen"], "tcp://")],
)
def test_a_wrong_option_is_named(tmp_path, options, cause):
    result = subprocess.run(Hub(*options, data=tmp_path).command, capture_output=True, text=True, timeout=60)
    assert result.returncode != 0
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be deleted")
def test_a_game_outlasts_a_deleted_database_a_kill_and_a_start_with_real_cards(start_hub):
    hub = start_hub()
    ana, _ = phones = started(hub, "Ana", "Ben")
    play_level(*phones)
    hand = ana.sees(level=2)["hand"]
    (hub.data / "voicemind.db").unlink()
    until(lambda: any("is written again" in line for line in hub.warnings))
    ana.send("ready")
    ana.sees(lambda view: view["players"][0]["ready"])
    hub.kill()
    refereeing = start_hub("--deck", 3, seed=2)
    refereeing.says("I've kept the game of Ana and Ben, at level 2")
    assert refereeing.stop() == 0
    assert [file.name for file in hub.data.glob("*.db*")] == ["voicemind.db"]
    ana = start_hub(seed=3).phone(token=ana.token)
    ana.send("bring_back")
    ana.sees(level=2, hand=hand, shelf=[])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP")
def test_a_closed_terminal_stops_the_hub_cleanly_and_leaves_one_file(start_hub):
    hub = start_hub()
    play_level(*started(hub, "Ana", "Ben"))
    hub.process.send_signal(signal.SIGHUP)
    assert (hub.process.wait(30), [file.name for file in hub.data.glob("*.db*")]) == (0, ["voicemind.db"])


def test_what_is_sent_to_say_counts_once_and_cannot_pass_a_hand(start_hub):
    def say(text):
        with build_opener(ProxyHandler({})).open(hub.url("/say"), text.encode(), timeout=30) as answer:
            return json.load(answer)["text"]

    hub = start_hub()
    ana, ben = started(hub, "Ana", "Ben")
    open_play(ana, ben)
    ben.close()
    ana.sees(lambda view: not view["players"][1]["connected"])
    stranger = hub.phone("Ben")
    assert say("yes").startswith("That needs a yes from another player")
    hub.type("yes")
    stranger.sees(lambda view: view["hand"])
    for text in ("quit", "yes", "real cards for three", "mistake"):
        say(text)
    assert say("mistake").startswith("I have counted that mistake.")
    ana.sees(deck=3, lives=2)


def test_a_typed_line_over_the_limit_is_refused_whole(start_hub):
    hub = start_hub("--deck", 2)
    hub.type("x" * 4096 + "start game")
    hub.type("what level is it")
    hub.says("set to referee")
    assert until(lambda: hub.warnings)[0].startswith("That line is too long")
