"""A whole game in Korean by voice alone: the real hub, real sound devices and real Vosk."""

import pytest

from tests.support.hub import until
from tests.support.korean import MODEL, OWN_PHRASES, clearly
from tests.support.speech import scene

pytestmark = [pytest.mark.slow, pytest.mark.alone]

[READY] = OWN_PHRASES["ready_together"]
YES = "좋아요"


def test_a_game_with_real_cards_is_played_to_its_end_in_spoken_korean(start_hub, room, tmp_path):
    settings = tmp_path / "settings.toml"
    settings.write_text(f'language = "ko"\n[phrases]\nready_together = ["{READY}"]\n', encoding="utf-8")
    hub = start_hub("--settings", settings, "--model", MODEL, "--deck", 2, "--mute", quiet=False, env=room.env)
    table = hub.phone()
    until(hub.listening, lambda: f"the model to load: {hub.warnings}", 120)

    def say(text, **then):
        room.play(scene(1.0, clearly(text), 0.2))  # The recogniser is also given the room just before a phrase.
        table.sees(**then)

    say("게임 시작하자", phase="focus", level=1, lives=2)
    say(READY, phase="playing")
    say("삼십삼", pile=[33])
    say("이십삼", phase="asking")
    hub.says("23번은 더미보다 낮아요")
    say(YES, level=2, lives=1)
    hub.says("1레벨 완료!")

    say(READY, phase="playing")
    say("잠깐만요", phase="focus")
    say(READY, phase="playing")
    say("삼십삼", pile=[33])
    say("이십삼", phase="asking")
    say(YES, phase="lost", lives=0)
    hub.says("2레벨에서 게임이 끝났어요")
