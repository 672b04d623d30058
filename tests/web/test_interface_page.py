"""docs/interface.md stays true."""

import re
import subprocess
import sys
from pathlib import Path

from tests.web.served import CODE
from voicemind.commands import Adjustment, Fact
from voicemind.lines import Cue, Manner
from voicemind.rules import HouseRule, How
from voicemind.rules.ledger import Report
from voicemind.table import view
from voicemind.table.questions import Subject
from voicemind.web.protocol import TYPES

PAGE = (Path(__file__).parents[2] / "docs" / "interface.md").read_text(encoding="utf-8")


def test_every_message_field_and_value_is_named():
    structs = (view.View, view.PlayerView, view.LevelView, view.Shown, view.Slip)
    names = {field for struct in structs for field in struct.__struct_fields__}
    names = names.union(TYPES, Adjustment, Fact, HouseRule, How, Cue, Manner, view.Phase, Subject, Report)
    assert names - set(re.findall(r'[`"](\w+)[`"]', PAGE)) == set()


def test_the_example_client_sits_down_gets_ready_and_lays_its_card(served):
    example = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1].replace("PACE = 1.0", "PACE = 0.001")
    ana = served.join("Ana")
    with subprocess.Popen([sys.executable, "-c", example, f"ws://127.0.0.1:{served.port}/ws?code={CODE}"]) as robin:
        try:
            ana.next("view")
            ana.send("start")
            ana.send("ready")
            while not (ana.view["pile"] or ana.view["last_level"]):
                ana.next("view")
        finally:
            robin.kill()
    assert [(player["name"], player["connected"]) for player in ana.view["players"]] == [("Ana", True), ("Robin", True)]
