import json

import pytest
from click.testing import CliRunner

from voicemind.cli.main import main

DIGITS = "9" * 5000
TEXT = "so long " * 1000
TEN = "(a|b|c|d|e|f|g|h|i|j)"


@pytest.fixture(autouse=True)
def hubs(monkeypatch):
    started = []
    monkeypatch.setattr("voicemind.hub.running.run", started.append)
    return started


def refusal(*arguments, status=2, **variables):
    result = CliRunner().invoke(main, arguments, env=variables, catch_exceptions=False)
    assert result.exit_code == status
    assert len(result.stderr) < 1200
    return result.stderr.splitlines()[-1]


def refusal_of_file(folder, text):
    (folder / "settings.toml").write_text(text, encoding="utf-8")
    return refusal("--settings", str(folder / "settings.toml"), status=1)


def short(value):
    return ascii(value)[:30]


@pytest.mark.parametrize("value", ["nan", "-inf", "1e999", "-1", "65536", DIGITS], ids=short)
@pytest.mark.parametrize("option", ["--speed", "--close-call", "--deck", "--port"])
def test_a_number_out_of_range_is_refused_by_its_option(option, value):
    assert refusal(option, value).startswith(f"Error: Invalid value for '{option}'")


@pytest.mark.parametrize("option", ["--code", "--address", "--satellite", "--language"])
def test_giant_text_of_the_wrong_form_is_refused_by_its_option(option):
    assert refusal(option, TEXT).startswith(f"Error: Invalid value for '{option}'")


@pytest.mark.skipif("sys.platform == 'win32'", reason="Windows reports a long name as any other bad one.")
def test_a_folder_name_that_the_system_refuses_gets_one_line(tmp_path):
    assert "name too long" in refusal("models", "--models", str(tmp_path / ("x" * 300)), status=1)


def test_a_settings_file_in_nobodys_home_cannot_be_read():
    assert "Cannot read the settings" in refusal("--settings", "~no-such-user/settings.toml", status=1)


@pytest.mark.parametrize("words", [[TEXT], [f"--{TEXT}"], ["history", TEXT]], ids=short)
def test_a_giant_stray_argument_is_not_quoted_whole(words):
    result = CliRunner().invoke(main, words)
    assert (result.exit_code, len(result.stderr) < 1200) == (2, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("speed = " + "[" * 5000 + "]" * 5000, "cannot be read as TOML"),
        ("a." * 500 + "a = 1", "there is no setting 'a'"),
        ("speed = " + "[" * 100 + "]" * 100, "speed cannot be [[["),
        (f"port = {DIGITS}", "cannot be read as TOML"),
        (f"port = {DIGITS[:4000]}", "Write a whole number from 0 up to 65535."),
        ("speed = -inf", "speed cannot be -inf."),
        (f"voice = [{'1,' * 5000}]", "voice cannot be [1, 1"),
        (f"'{TEXT}' = 1", "there is no setting 'so long"),
        ("=" * 100_000, "line 1: this cannot be read as TOML"),
        (f"phrases.yes = '{'(' * 2000}aye{')' * 2000}'", "cannot be read"),
        (f"phrases.yes = '{TEN * 9}'", "too many sentences"),
        (f"phrases.card = '{TEN * 3} {{card}}'", "too many sentences"),
        ("phrases.card = 'drop {1..999999999999:card}'", "may hold only one {card}"),
    ],
    ids=short,
)
def test_an_absurd_settings_file_gets_one_short_line(tmp_path, text, cause):
    assert cause in refusal_of_file(tmp_path, text)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (json.dumps({"text": "7", "names": ["Ana"] * 101}), "at most 100 names"),
        (json.dumps({"text": "7", "names": [TEXT]}), "of 100 characters"),
        (json.dumps({"text": "7", "phase": TEXT}), "Give one of lobby"),
        (json.dumps({"file": TEXT}), "cannot be opened"),
        (f'{{"text": "7", "top": {DIGITS[:4000]}}}', "from 0 to 100"),
        (f'{{"text": "7", "top": {DIGITS}}}', "out of range"),
        ('{"text": "7", "top": 1e999}', "out of range"),
        ('{"text": "7", "top": NaN}', "not a JSON object"),
    ],
    ids=short,
)
def test_an_absurd_line_for_hear_gets_one_short_error_and_the_next_is_heard(monkeypatch, line, cause):
    monkeypatch.setattr("voicemind.hearing.choice.Choice.open", lambda *_, **__: object())
    result = CliRunner().invoke(main, ["hear", "--json", "-"], input=f'{line}\n{{"text": "42"}}')
    bad, good = map(json.loads, result.stdout.splitlines())
    assert cause in bad["error"]
    assert len(result.stderr) < 1100
    assert good["heard"] == [{"command": "card", "card": 42}]


def test_hear_answers_a_list_at_every_depth_around_the_stacks_limit():
    lines = [f'{{"text": {"[" * depth}{"]" * depth}}}' for depth in range(850, 1010)]
    result = CliRunner().invoke(main, ["hear", "--json", "-"], input="\n".join(lines))
    assert [len(line) < 300 for line in result.stdout.splitlines()] == [True] * len(lines)
