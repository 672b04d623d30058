"""Records what this release promises, for all later ones to be tested against. Run it once, as the release is made:

    python -m tests.release.record 0.2

First put its settings files and its recognizer.json in 0.2/stored/, starting from the last release's. A file that is
there already is kept, because a recording is never edited.
"""

import json
import re
import sqlite3
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.release import facts, scenes
from tests.release.conversation import PROGRAM, Conversation
from tests.release.recordings import HERE
from tests.support.hub import Hub

_json = partial(json.dumps, ensure_ascii=False)


def fact(read, *arguments):
    return "{\n" + ",\n".join(f"  {_json(key)}: {_json(value)}" for key, value in read(*arguments).items()) + "\n}\n"


def database(fill):
    with TemporaryDirectory() as data, Hub(data=data, code=scenes.CODE, program=PROGRAM) as hub:
        fill(hub)
        hub.type("how many lives")
        hub.says("You have")  # By now the records have caught up with the views.
        hub.kill()
        with closing(sqlite3.connect(Path(data, "voicemind.db"))) as connection:
            [version] = connection.execute("PRAGMA user_version").fetchone()
            dump = "\n".join([f"PRAGMA user_version = {version};", *connection.iterdump(), ""])
    for name, token in re.findall(r'"name":"([^"]+)"[^{}]*"token":"([^"]+)"', dump):
        dump = dump.replace(token, f"token-of-{name.lower()}")
    return dump


def conversation(release, scene):
    with TemporaryDirectory() as folder, Conversation(release, Path(folder, "data")) as hub:
        return "".join(_json(hub.record(step)) + "\n" for step in scene())


def main(release):
    files = {
        **{f"{read.__name__}.json": (fact, read) for read in (*facts.QUICK, facts.heard)},
        "settings.json": (fact, facts.settings, release / "stored/settings.toml"),
        "recognizers.json": (fact, facts.recognizer_order, release / "stored/recognizer.json"),
        **{f"stored/{name}.sql": (database, fill) for name, fill in scenes.DATABASES.items()},
        **{f"conversations/{one.__name__}.jsonl": (conversation, release, one) for one in scenes.CONVERSATIONS},
        **{f"openings/{one.__name__}.jsonl": (conversation, release, one) for one in scenes.OPENINGS},
    }
    for name, (make, *arguments) in files.items():
        if not (path := release / name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(make(*arguments), encoding="utf-8")
            print(name)


if __name__ == "__main__":
    main(HERE / sys.argv[1])
