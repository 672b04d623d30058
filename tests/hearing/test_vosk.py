"""English on Vosk, whose model is not on the build machines: the decoders here give what they are told to."""

import re

import numpy as np
import pytest

from voicemind import language
from voicemind.commands import Intent, Verb
from voicemind.errors import Problem
from voicemind.hearing.recognizer import Reading
from voicemind.hearing.vosk.decoder import VoskGuess, Word, read_guesses
from voicemind.hearing.vosk.recognizer import VoskRecognizer
from voicemind.language.phrases import Phrasebook

ENGLISH = language.load("en")
PHRASEBOOK = Phrasebook(ENGLISH)
RARE = {"shuriken", "shurikens", "shurikan", "shuriking", "ricken", "refocus", "ree", "bot", "undo", "status", "quit"}
LEAD_IN = 0.2
WORD = 0.35


class Scripted:
    """A model that lacks rare words, capitals and punctuation, as Vosk's English ones do."""

    name = "scripted"

    def __init__(self, lacks=RARE, takes_grammar=True):
        self.lacks = lacks
        self.takes_grammar = takes_grammar
        self.grammar = []
        self.guesses = {}
        self.asked = []

    def knows(self, word):
        return word == "[unk]" or (word not in self.lacks and bool(re.fullmatch("[a-z']+", word)))

    def free(self):
        return lambda _speech: self._answer("free")

    def guided(self, sentences):
        self.grammar = sentences
        return (lambda _speech: self._answer("guided")) if self.takes_grammar else None

    def _answer(self, decoder):
        self.asked.append(decoder)
        return self.guesses[decoder]


def guesses(script, each=WORD):
    """A text, or several with how far each is behind the best."""
    return [
        VoskGuess(
            tuple(Word(word, LEAD_IN + i * each, LEAD_IN + (i + 1) * each) for i, word in enumerate(text.split())),
            behind,
        )
        for text, behind in ({script: 0.0} if isinstance(script, str) else script).items()
    ]


def sound(*stretches):
    """Noise in stretches of (seconds, level)."""
    noise = np.random.default_rng(0)
    return np.concatenate([level * noise.uniform(-1, 1, round(16_000 * seconds)) for seconds, level in stretches])


@pytest.fixture(scope="module")
def model():
    return Scripted()


@pytest.fixture(scope="module")
def recognizer(model):
    return VoskRecognizer(model, PHRASEBOOK)


@pytest.fixture
def hear(model, recognizer):
    def hear(guided, free, speech=None, each=WORD):
        model.asked.clear()
        model.guesses = {"guided": guesses(guided, each), "free": guesses(free, each)}
        if speech is None:
            length = each * min(len(guess.words) for guess in model.guesses["guided"])
            speech = sound((LEAD_IN, 0.01), (length, 0.5), (0.3, 0.01))
        reading = recognizer.recognize(speech)
        assert not (reading.doubtful and reading.intents)
        return "doubtful" if reading.doubtful else [intent.number or intent.verb for intent in reading.intents]

    return hear


def test_the_grammar_holds_only_words_that_the_model_has(model, recognizer):
    assert all(model.knows(word) for sentence in model.grammar for word in sentence.split(" "))
    assert {"forty two", "one hundred", "we're ready", "use a star", "[unk]", "coffee"} <= set(model.grammar)


def test_a_phrase_with_a_missing_word_is_left_out_whole(model, recognizer):
    assert not {"use", "add a", "let's", "game"} & set(model.grammar) - set(PHRASEBOOK.decoys)


def test_sound_alikes_stand_in_only_for_missing_words(model, recognizer):
    assert {"use sure can", "let's we focus"} <= set(model.grammar)
    assert not {"forty to", "won", "ate"} & set(model.grammar)


def test_forty_eight_is_no_rarer_in_the_grammar_than_forty(model, recognizer):
    assert model.grammar.count("forty eight") >= model.grammar.count("forty") > 0


def test_every_command_can_be_said_without_a_rare_word(recognizer):
    heard = {intent for phrase, intent in PHRASEBOOK.phrases.items() if recognizer.can_hear(phrase)}
    assert heard == set(PHRASEBOOK.phrases.values())


def test_the_last_suggestion_for_each_command_needs_no_rare_word(recognizer):
    assert [phrases[-1] for phrases in ENGLISH.data["suggest"].values() if not recognizer.can_hear(phrases[-1])] == []


@pytest.mark.parametrize(
    ("phrase", "heard"),
    [("Use shuriken", False), ("use a star", True), ("We’re ready!", True), ("I play 42", True), ("?", False)],
)
def test_only_a_phrase_of_known_words_can_be_heard(recognizer, phrase, heard):
    assert recognizer.can_hear(phrase) is heard


def test_a_model_of_another_language_is_refused():
    with pytest.raises(Problem, match=r"does not know the numbers of this language \(English\)"):
        VoskRecognizer(Scripted(lacks={"eighty"}), PHRASEBOOK)


def test_the_users_phrases_are_heard_and_those_with_missing_words_are_named(caplog):
    model = Scripted(lacks={"kablam"})
    VoskRecognizer(model, Phrasebook(ENGLISH, {"shuriken": ["kablam", "ninja time"]}))
    assert "ninja time" in model.grammar
    assert len(caplog.messages) == 1
    assert "lacks a word of your phrases 'kablam'." in caplog.messages[0]


def test_every_card_lands_when_both_decoders_hear_it(hear):
    said = [ENGLISH.spell(card).replace("-", " ") for card in range(1, 101)]
    assert [hear(text, text) for text in said] == [[card] for card in range(1, 101)]


@pytest.mark.parametrize(
    ("guided", "free", "card"),
    [
        ("four", "for", 4),
        ("one", "won", 1),
        ("forty two", "forty to", 42),
        ("sixty eight", "sixty ate", 68),
        ("forty three", "forty tree", 43),
        ("thirty seven", "dirty seven", 37),
        ("ninety five", "ninety fife", 95),
        ("seventeen", "the seventeen", 17),
        ("i play ninety nine", "i played ninety nine", 99),
        ("three", {"free": 0, "three": 0.8}, 3),
        ({"forty a": 0, "forty eight": 0.5}, "forty eight", 48),
    ],
)
def test_a_card_lands_when_the_free_decoder_hears_the_same_sounds(hear, guided, free, card):
    assert hear(guided, free) == [card]


@pytest.mark.parametrize(
    ("guided", "free"),
    [
        ("thirteen", "thirty"),
        ("fifty", {"fifteen": 0, "fifty": 0.2}),
        ({"sixty": 0, "sixteen": 0.4}, "sixty"),
        ("forty", "forty eight"),
        ("forty", "forty a"),
        ("eighty", "eighty it"),
        ({"forty": 0, "forty eight": 0.9}, "forty"),
        ("nine", "mine"),
        ("sixteen", "sixty in"),
        ("no thirteen", "no thirty"),
        ("no", "nine"),
        ({"nine": 0, "no": 0.5}, "nine"),
    ],
)
def test_a_card_that_could_be_another_is_doubtful(hear, guided, free):
    assert hear(guided, free) == "doubtful"


def test_a_rival_far_behind_casts_no_doubt(hear):
    assert hear({"sixty": 0, "sixteen": 1.8}, "sixty") == [60]


def test_an_eight_that_both_decoders_lost_is_noticed_in_the_sound(hear):
    forty_eight = sound((LEAD_IN, 0.01), (WORD + 0.2, 0.5), (0.3, 0.01))
    assert hear("forty", "forty", forty_eight) == "doubtful"
    assert hear("forty [unk]", "forty", forty_eight) == "doubtful"


def test_word_times_that_are_a_little_short_at_both_ends_cast_no_doubt(hear):
    assert hear("forty", "forty", sound((LEAD_IN - 0.07, 0.01), (WORD + 0.14, 0.5), (0.3, 0.01))) == [40]


def test_a_ten_stretched_over_its_eight_is_doubtful(hear):
    assert hear("forty", "forty", each=0.9) == "doubtful"
    assert hear("forty", "forty", each=0.6) == [40]


def test_an_echo_or_a_clink_after_a_ten_is_no_lost_eight(hear):
    speech = sound((LEAD_IN, 0.01), (WORD, 0.5), (0.2, 0.1), (0.04, 0.9), (0.2, 0.01))
    assert hear("forty", "forty", speech) == [40]
    assert hear("forty [unk]", "forty", speech) == [40]


@pytest.mark.parametrize(
    ("guided", "free", "verb"),
    [
        ("start game", "star game", Verb.START),
        ("start game", "start gain", Verb.START),
        ("we're ready", "were ready", Verb.READY),
        ("let's we focus", "let's refocus", Verb.REFOCUS),
        ("let's re focus", "lets we focus", Verb.REFOCUS),
        ("use sure can", "you sure can", Verb.SHURIKEN),
        ("use sure i can", "use sure again", Verb.SHURIKEN),
        ("[unk] we agree", "we agree", Verb.YES),
        ("no", "know", Verb.NO),
    ],
)
def test_a_command_is_taken_when_the_free_decoder_hears_the_like(hear, guided, free, verb):
    assert hear(guided, free) == [verb]


@pytest.mark.parametrize(
    ("guided", "free"),
    [
        ("i play forty one", "i had forty one"),
        ("card forty one", "i got forty one"),
        ("[unk] forty one", "was it forty one"),
        ("[unk] two [unk]", "can i get two lattes"),
        ("we are ready", "are you ready"),
        ("we're ready", "you ready"),
        ("use a star", "use a star later"),
        ("start", "stop"),
        ("stop", "shop"),
        ("no", "go"),
        ("help", "happy"),
        ("seven", "marvin"),
        ("sure i can", "sure i can"),
        ("yes", ""),
        ({"mine": 0, "nine": 0.5}, {"mine": 0, "nine": 0.5}),
    ],
)
def test_chatter_forced_into_the_grammar_gets_no_answer(hear, guided, free):
    assert hear(guided, free) == []


@pytest.mark.parametrize("guided", ["", "[unk]", "game two start", "i had forty one"])
def test_plain_chatter_lays_no_card_and_is_decoded_only_once_if_it_is_long(hear, model, guided):
    assert hear(guided, "forty one", sound((4, 0.5))) == []
    assert model.asked == ["guided"]
    assert hear(guided, "forty one") == []


STRAY = ["{}", "{} the", "the {}", "the {} the", "huh the {} the the"]


@pytest.mark.parametrize("guided", STRAY)
@pytest.mark.parametrize("free", STRAY)
@pytest.mark.parametrize(
    ("said", "meant"),
    [("forty two", 42), ("thirteen", 13), ("start the game", Verb.START), ("stop", Verb.REFOCUS), ("no", Verb.NO)],
)
def test_a_stray_the_loses_no_command(hear, guided, free, said, meant):
    assert hear(guided.format(said), free.format(said)) == [meant]


def test_every_card_lands_with_a_stray_the_in_the_quiet_at_either_end(model, recognizer):
    for card in range(1, 101):
        (said,) = guesses(ENGLISH.spell(card).replace("-", " "))
        end = said.words[-1].end
        stray = [VoskGuess((Word("the", 0, LEAD_IN), *said.words, Word("the", end, end + 0.3)))]
        speech = sound((LEAD_IN, 0.01), (end - LEAD_IN, 0.5), (0.3, 0.01))
        for guided, free in [(stray, [said]), ([said], stray), (stray, stray)]:
            model.guesses = {"guided": guided, "free": free}
            assert recognizer.recognize(speech).intents == (Intent(Verb.CARD, card),)


def test_a_stray_the_does_not_spoil_a_near_match(hear):
    assert hear("forty three the", {"party tree": 0, "forty tree the": 0.5}) == [43]


@pytest.mark.parametrize("text", ["forty the", "six the", "the eight"])
def test_a_the_as_loud_as_speech_may_be_the_rest_of_a_number(hear, text):
    assert hear(text, text) == "doubtful"


def test_a_ten_stretched_over_a_loud_the_is_doubtful(model, recognizer):
    model.guesses = {"guided": guesses("forty", each=0.6), "free": guesses("forty the", each=0.3)}
    assert recognizer.recognize(sound((LEAD_IN, 0.01), (0.6, 0.5), (0.3, 0.01))).doubtful


@pytest.mark.parametrize("guided", ["the", "the the", "huh", "three", {"the": 0, "two": 0.5}])
def test_the_alone_is_not_talk(model, recognizer, guided):
    model.guesses = {"guided": guesses(guided), "free": guesses("the")}
    assert recognizer.recognize(sound((1, 0.5))) == Reading()


def test_a_phrase_of_the_users_keeps_the_the_that_it_needs():
    model = Scripted()
    recognizer = VoskRecognizer(model, Phrasebook(ENGLISH, {"shuriken": ["the big one"]}))
    model.guesses = {"guided": guesses("the big one the"), "free": guesses("the the big one")}
    assert [intent.verb for intent in recognizer.recognize(sound((2, 0.5))).intents] == [Verb.SHURIKEN]


def test_chatter_keeps_some_text_so_that_the_listener_knows_of_it(model, recognizer):
    model.guesses = {"guided": guesses("i had"), "free": guesses("by the way")}
    assert recognizer.recognize(sound((1, 0.5))).text == "by the way"
    assert recognizer.recognize(sound((4, 0.5))).text == "…"


@pytest.mark.parametrize("speech", [np.zeros(0), np.zeros(16_000), np.ones(100)], ids=["empty", "silent", "a click"])
def test_no_sound_is_not_decoded(hear, model, speech):
    assert hear("one", "one", speech) == []
    assert model.asked == []


def test_a_large_model_that_takes_no_grammar_decodes_once():
    model = Scripted(takes_grammar=False)
    model.guesses = {"free": guesses("forty to")}
    reading = VoskRecognizer(model, PHRASEBOOK).recognize(sound((LEAD_IN, 0.01), (2 * WORD, 0.5)))
    assert reading.intents == (Intent(Verb.CARD, 42),)
    assert model.asked == ["free"]


@pytest.mark.parametrize("result", ['{"text": ""}', '{"alternatives": [{"text": "", "confidence": 1.0}]}', "{}"])
def test_each_of_vosks_empty_results_is_one_empty_guess(result):
    assert read_guesses(result, 0) == [VoskGuess(())]


def test_times_count_from_the_start_of_the_utterance():
    result = """{"alternatives": [
        {"confidence": 90.5, "text": " two", "result": [{"word": "two", "start": 60.25, "end": 60.5}]},
        {"confidence": 89.0, "text": ""}]}"""
    assert read_guesses(result, 60) == [VoskGuess((Word("two", 0.25, 0.5),)), VoskGuess((), 1.5)]
