"""The rules of docs/architecture.md that the linters do not hold."""

import ast
from collections import Counter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "voicemind"
SOURCE = {file.relative_to(PACKAGE).as_posix(): ast.parse(file.read_bytes()) for file in PACKAGE.rglob("*.py")}
# A bot is a client, and reads its view as the page does. So do those who look back on a finished level or game.
KNOW_THE_KINDS = (
    "rules/",
    "table/kinds/",
    "narration/kinds.py",
    "table/bots/",
    "table/waits.py",
    "narration/moments.py",
    "cli/history/",
)


def conditions(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.If | ast.IfExp | ast.While | ast.BoolOp | ast.Compare | ast.Lambda):
            yield getattr(node, "test", node)


def test_only_the_kinds_ask_which_kind_of_game_is_being_played():
    asking = {
        (name, ast.unparse(node))
        for name, tree in SOURCE.items()
        for condition in conditions(tree)
        for node in ast.walk(condition)
        if isinstance(node, ast.Attribute)
        and (node.attr in ("real", "face_down") or ast.unparse(node) == "view.deck")
        and not name.startswith(KNOW_THE_KINDS)
    }
    assert asking == set()


def test_no_two_classes_have_the_same_name():
    names = Counter(node.name for tree in SOURCE.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
