"""The README and the manual stay true."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.narration import narrator, said
from tests.support.table import Party
from voicemind import language
from voicemind.language.phrases import Phrasebook

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_readmes_transcript_is_a_real_game():
    transcript = re.search(r"```text\n(.*?)```", PAGES[0].read_text(encoding="utf-8"), re.DOTALL)[1].splitlines()
    party, host, phrasebook = Party("Ana", "Ben"), narrator(), Phrasebook(language.load())
    said(party, host)
    played = []
    for line in transcript:
        if line.startswith("Hub: "):
            continue
        played.append(line)
        if spoken := re.fullmatch(r'\w+: "(.*)"', line):
            party.hear(party.begin_speaking(), *phrasebook.parse(spoken[1]))
        elif tapped := re.fullmatch(r"(\w+) taps Play\.", line):
            party.play(tapped[1], party.view(tapped[1]).hand[0])
        else:
            hands = [tuple(map(int, re.findall(r"\d+", hand))) for hand in line.split("holds")[1:]]
            party.stack(replace(party.game, hands=dict(enumerate(hands, 1))))
        party.wait(20)
        played += [f"Hub: {text}" for text in said(party, host)]
    assert played == transcript


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", ROOT / "training/README.md", ROOT / "models/ear/README.md"],
    ids=lambda page: page.name,
)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text(encoding="utf-8"))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text(encoding="utf-8")] == []
