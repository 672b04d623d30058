"""The turning of a face-down pile: what is shown and said, and when."""

from dataclasses import replace
from itertools import pairwise

import pytest

from tests.support.narration import beats, narrator, said
from tests.support.table import Party
from tests.support.talk import Talk
from voicemind.commands import Verb
from voicemind.lines import Cue, Hush, Line
from voicemind.table.events import AwaitingQuiet, Standing
from voicemind.table.messages import Quiet
from voicemind.table.play.reveal import CARD, LONGEST_LINE, PAUSE

BROKEN = (10, 50, 20, 30, 60, 70)
VERDICT = ["50 came too soon.", "That costs 1 life. 1 life left."]
BRIEFLY = "That pile costs 1 life: 50 came too soon."
AFTERMATH = ["Level 3 complete! You earn a life, and now have 2 lives.", "Level 4."]


def laid(pile=BROKEN, **options):
    """Ana and Ben have just laid this pile, which leaves only the last step's updates."""
    party = Party.playing([10, 50, 60], [20, 30, 70], face_down=True, **options)
    for card in pile:
        party.wait(3)
        party.forget()
        party.play("Ana" if card in party.view("Ana").hand else "Ben", card)
    return party


def story(party):
    """Each frame's moment and view, until the reveal is over."""
    frames = []
    while reveal := party.view().reveal:
        frames.append((party.now, reveal))
        party.wait(party.table.next_deadline() - party.now)
    return frames


def test_the_cards_come_one_by_one_then_the_cross_and_only_then_the_life():
    frames = [(view.pile, view.early, view.skipped, view.lives) for _, view in story(laid())]
    assert frames == [
        ((), (), (), 2),
        ((10,), (), (), 2),
        ((10, 50), (), (), 2),
        ((10, 50, 20), (), (), 2),
        ((10, 50, 20), (50,), (20,), 2),
        ((10, 50, 20, 30), (50,), (20, 30), 2),
        ((10, 50, 20, 30, 60), (50,), (20, 30), 2),
        (BROKEN, (50,), (20, 30), 2),
        (BROKEN, (50,), (20, 30), 1),
    ]


def test_it_slows_where_the_order_breaks():
    turned = {}
    for at, view in story(laid()):
        turned.setdefault(view.pile[-1:], at)
    waits = {card: round(at - before, 1) for (_, before), ((card,), at) in pairwise(turned.items())}
    assert waits == {10: 1.6, 50: 0.8, 20: 1.6, 30: 2.8, 60: 0.8, 70: 1.6}


def test_the_hub_tells_it_in_that_order_with_one_cue_for_the_life():
    party = laid()
    story(party)
    updates = list(party.updates)
    opening = ["Let's turn the pile over.", "10", "50", "20", "Oh! 20 is below 50.", "30", "60", "70"]
    assert said(party) == [*opening, *VERDICT, *AFTERMATH]
    party.updates = updates
    cues = [beat for beat in beats(party) if isinstance(beat, Cue) and beat is not Cue.CARD]
    assert cues == [Cue.TOO_SOON, Cue.MISTAKE, Cue.LEVEL]


def test_the_views_and_the_records_have_the_result_from_the_first_moment():
    party = laid()
    view = party.view("Ana")
    assert (view.phase, view.level, len(view.hand), view.last_level.pile) == ("focus", 4, 4, BROKEN)
    assert [standing.cleared for standing in party.seen(Standing)] == [3]


def test_a_loss_is_told_only_at_the_end():
    party = laid(lives=1)
    assert (party.view().phase, party.view().reveal.lives, said(party)) == ("lost", 1, ["Let's turn the pile over."])
    assert story(party)[-1][1].lives == 0
    assert said(party)[7:9] == ["50 came too soon.", "That was your last life. The game ends at level 3."]


def test_a_shuriken_that_empties_the_hands_is_spent_before_the_first_card():
    party = laid([10, 20, 30, 50])
    party.type(Verb.SHURIKEN)
    party.type(Verb.YES, together=True)
    assert (party.view().reveal.shurikens, party.view().reveal.left) == (0, 4)


def test_the_table_never_waits_for_it_and_still_hears_the_result():
    party = laid()
    party.tap("Ana", Verb.READY)
    assert party.view().reveal
    party.tap("Ben", Verb.READY)
    assert (party.view().phase, party.view().reveal) == ("playing", None)
    assert said(party)[1:] == [BRIEFLY, *AFTERMATH, "Play is open."]


def test_a_bot_that_is_ready_at_once_skips_nothing():
    party = Party("Ana")
    party.type(Verb.ADD_BOT)
    party.type(Verb.BLIND)
    party.all_ready()
    party.play("Ana", party.view("Ana").hand[0])
    while not party.view().last_level:
        party.wait(0.5)
    assert len(story(party)) >= 4


@pytest.mark.parametrize(
    ("verb", "lives", "result"),
    [
        (Verb.STATUS, 2, AFTERMATH[0]),
        (Verb.SHURIKEN, 2, AFTERMATH[0]),
        (Verb.STATUS, 1, "That was your last life. The game ends at level 3."),
        (Verb.START, 1, "That was your last life. The game ends at level 3."),
        (Verb.QUIT, 1, "That was your last life. The game ends at level 3."),
    ],
)
def test_whatever_cuts_it_short_is_answered_after_the_result_and_does_not_silence_that(verb, lives, result):
    party, host = laid(lives=lives), narrator()
    beats(party, host)
    party.type(verb)
    first, *rest = beats(party, host)
    lines = [beat.text for beat in rest if isinstance(beat, Line)]
    assert (first, Hush() in rest, lines[:2], party.view().reveal) == (Hush(), False, [BRIEFLY, result], None)


@pytest.mark.parametrize("lives", [1, 2])
def test_a_latecomer_and_a_refocus_tell_nothing_of_whether_the_game_goes_on(lives):
    party = laid(lives=lives)
    party.forget()
    party.join("Cy")
    party.tap("Ana", Verb.REFOCUS)
    assert said(party) == []
    story(party)
    assert "Cy" in said(party)[-1]


@pytest.mark.parametrize("words", ["fifty", "louder", "oh no", "wait"])
def test_what_people_call_out_meanwhile_does_not_spoil_it(words):
    party = laid(lives=1)
    lines = Talk(party).says(words)
    assert party.view().reveal
    assert not any("life" in line or "over." in line or "open" in line for line in lines)


def test_a_card_waits_for_the_hubs_voice_but_not_for_ever():
    party = laid(voiced=True)
    party.wait(PAUSE + 1)
    assert party.view().reveal.pile == ()
    party.send(Quiet(party.seen(AwaitingQuiet)[-1].id))
    assert party.view().reveal.pile == (10,)
    party.wait(CARD + LONGEST_LINE + 0.01)
    assert party.view().reveal.pile == (10, 50)


def test_a_restart_in_the_middle_keeps_the_result():
    party = laid()
    party.wait(2)
    view = party.restarted().view()
    assert (view.level, view.reveal, view.last_level.pile) == (4, None, BROKEN)


def test_real_cards_are_judged_as_they_are_called_and_cost_the_life_at_the_end():
    party = Party(deck=2)
    party.type(Verb.BLIND)
    party.stack(replace(party.game, progress=replace(party.game.progress, level=2)))
    talk = Talk(party)
    talk.types("turn over")
    assert [talk.types(str(card)) for card in (10, 50, 20)] == [["10"], ["50"], ["20", "Oh! 20 is below 50."]]
    reveal = party.view().reveal
    assert (reveal.pile, reveal.early, reveal.skipped, reveal.left, reveal.lives) == ((10, 50, 20), (50,), (20,), 1, 2)
    assert talk.types("60")[:3] == ["60", *VERDICT]
    assert (party.view().reveal, party.view().lives) == (None, 1)


def test_real_cards_that_are_read_out_in_one_breath_keep_their_order():
    party = Party(deck=3)
    talk = Talk(party)
    for sentence in ("blind mode", "turn over"):
        talk.types(sentence)
    talk.says("ten, fifty-one, twenty-two")
    assert (party.view().last_level.pile, party.view().lives) == ((10, 51, 22), 2)
