import re

import pytest
from click.testing import CliRunner

from voicemind.cli.main import main


@pytest.mark.slow
def test_the_demo_plays_two_levels_with_a_mistake_and_a_shuriken_through_the_recogniser():
    result = CliRunner().invoke(main, ["demo", "--recognizer", "whisper"], catch_exceptions=False)
    assert re.search("Level 1 complete.*came too soon.*Shuriken! Out go.*Level 2 complete", result.stdout, re.DOTALL)
    understood, spoken = map(int, re.search(r"understood (\d+) of (\d+)", result.stdout).groups())
    assert 0 < understood <= spoken


def test_the_demo_needs_a_recogniser():
    result = CliRunner().invoke(main, ["demo", "--recognizer", "none"])
    assert (result.exit_code, "--recognizer auto" in result.stderr) == (1, True)
