import re

import pytest
from click.testing import CliRunner

from voicemind.cli.main import main


@pytest.mark.slow
def test_the_demo_plays_two_levels_with_a_mistake_and_a_shuriken_through_the_recogniser():
    result = CliRunner().invoke(main, ["demo", "--recognizer", "whisper", "--mute"], catch_exceptions=False)
    assert re.search("Level 1 complete.*came too soon.*Shuriken! Out go.*Level 2 complete", result.stdout, re.DOTALL)
    understood, spoken = map(int, re.search(r"understood (\d+) of (\d+)", result.stdout).groups())
    assert 0 < understood <= spoken


def test_the_demo_needs_a_recogniser():
    result = CliRunner().invoke(main, ["demo", "--recognizer", "none"])
    assert (result.exit_code, "--recognizer auto" in result.stderr) == (1, True)


def test_help_begins_with_what_a_newcomer_needs_and_lists_each_option_once():
    text = CliRunner().invoke(main, ["--help"]).stdout
    options = re.findall(r"^  (?:-h, )?(--[\w-]+)", text, re.MULTILINE)
    assert options[:4] == ["--deck", "--house-rule", "--language", "--mute"]
    assert sorted(options) == sorted(["--help", *(one.opts[-1] for one in main.params)])
    assert len(re.findall(r"^\w.*:$", text, re.MULTILINE)) == 5
