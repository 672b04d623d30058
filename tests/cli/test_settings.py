import json
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from voicemind.cli import settings
from voicemind.cli.main import main
from voicemind.cli.settings import file as reader

EXAMPLE = """\
# Zoë's table
language = "en"
speed = 1.2
microphone = "Café mic"
close-call = 400
mute = true
house-rule = ["gentle", "big_table"]

[phrases]
refocus = ["hold your horses"]
card = "down goes {card}"
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "settings.toml"


def chosen(file, *options):
    with main.make_context("voicemind", ["--settings", str(file), *options]) as context:
        return context.params | {"phrases": settings.current().phrases}


def complaint(file, text):
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(click.ClickException) as refusal:
        chosen(file)
    return refusal.value.message.replace(str(file), "FILE")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("utf-16-le", "\ufeff"),
        ("utf-16-be", "\ufeff"),
        ("utf-16-le", ""),
        ("utf-16-be", ""),
        ("utf-32-le", "\ufeff"),
        ("utf-32-be", "\ufeff"),
        ("cp1252", ""),
    ],
)
def test_a_file_reads_the_same_however_notepad_saved_it(file, encoding, mark, newline):
    file.write_bytes((mark + EXAMPLE.replace("\n", newline)).encode(encoding))
    expected = {
        "speed": 1.2,
        "microphone": "Café mic",
        "close_call": 400,
        "mute": True,
        "house_rule": ("gentle", "big_table"),
        "port": 8484,
        "phrases": {"refocus": ["hold your horses"], "card": ["down goes {card}"]},
    }
    values = chosen(file)
    assert {key: values[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("content", "values"),
    [
        (b"", {}),
        (b"#", {}),
        (b"\xef\xbb\xbf", {}),
        (b"\xff\xfe", {}),
        (b"\0#", {}),
        (b"#\xe9", {}),
        ("a=1".encode("utf-16-le"), {"a": 1}),
        (b'a = "voil\xe0"', {"a": "voilà"}),
        (b'a="voil\xe0" ', {"a": "voilà"}),
        (b"\xa0k0\xa0= 1.5\r\n\t[t1]", {"k0": 1.5, "t1": {}}),
        (b'# \xa7\xb6\xb1 \xab\xbb \x80 !@$%^&*~|<>\na = "\xc9"', {"a": "É"}),
        ('# ═══╗░▒▓ ½±§¶ 🎉 !@$%^&*~|<>\na = "é"'.encode(), {"a": "é"}),
        ('# coding: cp1252\na = "é"'.encode(), {"a": "é"}),
        ('a = "ÀÉÎÕÜ"'.encode(), {"a": "ÀÉÎÕÜ"}),
        ('a="네"'.encode(), {"a": "네"}),
        ('a="준비 끝났다"'.encode("utf-16-le"), {"a": "준비 끝났다"}),
        ('a="一二三가"'.encode("utf-16-be"), {"a": "一二三가"}),
    ],
)
def test_a_short_or_odd_file_is_read_as_it_was_written(file, content, values):
    file.write_bytes(content)
    assert reader.read_toml(file) == values


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_no_cause_for_a_warning(file, caplog, content):
    file.write_bytes(content)
    assert (reader.read_toml(file), caplog.messages) == ({}, [])


@pytest.mark.parametrize(
    ("code_page", "text"),
    [("cp949", "준비 끝났다"), ("cp1251", "Привет"), ("cp936", "准备好了"), ("cp874", "สวัสดี"), ("cp1252", "ÀÉÎÕÜ")],
)
@pytest.mark.parametrize("as_utf8", [False, True])
def test_windows_reads_its_own_code_page_and_utf8(file, monkeypatch, code_page, text, as_utf8):
    monkeypatch.setattr(reader, "_ANSI", code_page)
    file.write_text(f'a = "{text}"', encoding="utf-8" if as_utf8 else code_page)
    assert reader.read_toml(file) == {"a": text}


def test_options_and_the_environment_beat_the_file(file, monkeypatch):
    file.write_text('data = "mine"\n' + EXAMPLE, encoding="utf-8")
    monkeypatch.setenv("VOICEMIND_DATA", "theirs")
    values = chosen(file, "--speed", "0.8", "--no-mute", "--house-rule", "one_life")
    assert (values["speed"], values["mute"], values["house_rule"]) == (0.8, False, ("one_life",))
    assert (values["data"], values["close_call"]) == (Path("theirs"), 400)


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("close_call = 0", "close_call", 0),
        ("code = 1234", "code", "1234"),
        ('port = "9000"', "port", 9000),
        ("speed = 1", "speed", 1.0),
        ('house-rule = "gentle"', "house_rule", ("gentle",)),
        ('microphone = "Siti 👩\u200d🔧"', "microphone", "Siti 👩\u200d🔧"),
        ('mute = "no"', "mute", False),
        ("speed\u00a0=\u00a01.5", "speed", 1.5),
        ('model = "whisper-small"', "model", "whisper-small"),
    ],
)
def test_what_is_plainly_meant_is_taken(file, line, name, value):
    file.write_text(line, encoding="utf-8")
    assert chosen(file)[name] == value


def test_paths_start_from_the_file_or_from_home(file, monkeypatch):
    monkeypatch.delenv("VOICEMIND_DATA")
    monkeypatch.delenv("VOICEMIND_MODELS", raising=False)
    (file.parent / "own.onnx").touch()
    file.write_text('data = "games"\nmodels = "~/models"\nvoice = "own.onnx"')
    values = chosen(file)
    assert (values["data"], values["models"]) == (file.parent / "games", Path.home() / "models")
    assert values["voice"] == str(file.parent / "own.onnx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\n# langauge = 1\nlangauge = "en"', "there is no setting 'langauge'. Did you mean 'language'?"),
        ('Voice = "x"', "there is no setting 'Voice'. Did you mean 'voice'?"),
        ('mic = "x"', "there is no setting 'mic'. Did you mean 'microphone'?"),
        ("[voicemind]\nspeed = 1", "there is no setting 'voicemind'. Settings go at the top, under no heading."),
        ('\n[phrase]\nyes = "aye"', "there is no setting 'phrase'. Did you mean 'phrases'?"),
        ('language = "English"', "language cannot be 'English'. Did you mean 'en'?"),
        ('recognizer = "wisper"', "recognizer cannot be 'wisper'. Did you mean 'whisper'?"),
        (
            'house-rule = [\n"gentle",\n"big table",\n]',
            "house-rule cannot be 'big table'. Did you mean 'big_table'?",
        ),
        ("speed = 3", "speed cannot be 3. Write a number from 0.5 up to 2.0."),
        ("speed = nan", "speed cannot be nan. Write a number from 0.5 up to 2.0."),
        ("port = 84.84", "port cannot be 84.84. Write a whole number from 0 up to 65535."),
        ("deck = true", "deck cannot be true. Write a whole number from 2 up to 6."),
        ('mute = "maybe"', "mute cannot be 'maybe'. Write true or false."),
        ('voice = ["a"]', "voice cannot be ['a']. Write some text in quotes, or take the line out."),
        ('data = " "', "data cannot be ' '. Write some text in quotes, or take the line out."),
        ("close-call = 1\nclose_call = 2", "close-call was already set above. Keep one of the two."),
        ('[phrases]\nrefokus = "x"', "there is no command 'refokus' to give a phrase. Did you mean 'refocus'?"),
        (
            'speed = 1\n[phrases]\nspeed = "x"',
            "there is no command 'speed' to give a phrase. As a setting, it goes above [phrases].",
        ),
        ("[phrases]\ndeck = 3", "a phrase for deck must be text in quotes, and settings go above [phrases]."),
        (
            '[phrases]\ncard = [\n"drop {card}",\n"drop it",\n]',
            "The phrase 'drop it' for card names no card. Put {card} where the number goes.",
        ),
    ],
)
def test_a_wrong_key_or_value_is_named_with_the_nearest_right_one(file, text, message):
    assert complaint(file, text) == f"FILE: {message}"


def test_a_key_that_is_set_twice_is_named_by_its_line(file):
    assert complaint(file, "speed = 1\nspeed = 2") == "FILE, line 2: this was already set above. Keep one of the two."


def test_a_backslash_that_toml_takes_for_a_tab_gets_the_hint_for_paths(file):
    assert complaint(file, r'data = "C:\temp"') == rf"FILE: data cannot be 'C:\temp'. {reader.BACKSLASH_HINT}"


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("language = en", "Put text in quotes"),
        ("language = “en”", "Use straight quotes"),
        ("language: en", "Put = between"),
        ("--speed 1.2", "no dashes in front"),
        ("speed = 1,2", "with a point"),
        ("mute = True", "in lower case"),
        (r'data = "C:\Users\Ana"', "single quotes"),
        ('house-rule = ["gentle"', "a list as"),
        (r"{\rtf1\ansi", "plain text"),
    ],
)
def test_a_usual_slip_gets_its_own_hint(file, line, hint):
    message = complaint(file, f"port = 9000\r\n{line}\r\n")
    assert message.startswith("FILE, line 2: ")
    assert hint in message


@pytest.mark.parametrize("line", ['code = "!"', 'satellite = "kitchen:10700"', 'address = "http://10.0.0.2"'])
def test_text_of_the_wrong_form_is_named_by_its_key(file, line):
    assert complaint(file, line).startswith(f"FILE: {line.split()[0]} cannot be ")


@pytest.mark.parametrize(
    ("code_page", "phrase"), [("cp949", "준비 끝났다"), ("cp1251", "готовы"), ("cp932", "準備、よし")]
)
def test_a_code_page_that_can_only_be_guessed_is_never_misread_in_silence(file, caplog, code_page, phrase):
    file.write_text(f'ready = "{phrase}"', encoding=code_page)
    assert reader.read_toml(file) == {"ready": phrase} or "save it as UTF-8" in caplog.text


def test_a_file_that_was_named_must_be_there(file):
    with pytest.raises(click.ClickException, match="Cannot read the settings in"):
        chosen(file)


@pytest.mark.parametrize(("name", "speed"), [("settings.toml", 1.5), ("settings.toml.txt", 1.5), ("other.toml", 1.0)])
def test_the_usual_file_is_optional_and_found_even_with_notepads_ending(file, monkeypatch, name, speed):
    monkeypatch.delenv("VOICEMIND_SETTINGS")
    monkeypatch.setattr(settings, "usual_path", lambda: file)
    file.with_name(name).write_text("speed = 1.5")
    assert main.make_context("voicemind", []).params["speed"] == speed


@pytest.mark.parametrize(
    "arguments", [["show", "--settings", "good.toml"], ["--settings", "good.toml", "show"]], ids=["after", "before"]
)
def test_a_subcommand_takes_the_settings_that_it_has_options_for(tmp_path, monkeypatch, arguments):
    @click.command()
    @click.option("--speed", type=float)
    def show(speed):
        click.echo(json.dumps([speed, settings.current().phrases["refocus"]]))

    monkeypatch.setattr(main, "get_command", lambda *_: show)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VOICEMIND_SETTINGS", "broken.toml")
    Path("broken.toml").write_text("nonsense")
    Path("good.toml").write_text(EXAMPLE, encoding="utf-8")
    assert CliRunner().invoke(main, arguments).output == '[1.2, ["hold your horses"]]\n'
    assert "broken.toml, line 1" in CliRunner().invoke(main, ["show"]).output
    assert CliRunner().invoke(main, ["show", "--help"]).exit_code == 0


def test_the_manuals_example_is_a_good_file_and_the_manual_names_every_setting(file):
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
    file.write_text(manual.split("```toml\n")[1].split("```")[0], encoding="utf-8")
    assert chosen(file)["phrases"]
    assert [key for key in settings.options_of(main) if f"`{key}`" not in manual] == []


def test_the_hub_plays_by_the_files_rules_and_obeys_its_phrases(file, start_hub):
    file.write_text('house-rule = "blind_start"\n[phrases]\nstart = "deal us in"', encoding="utf-16")
    hub = start_hub("--settings", file)
    ana, _ben = hub.phone("Ana"), hub.phone("Ben")
    hub.type("Deal us in!")
    assert ana.sees(phase="focus")["face_down"]
