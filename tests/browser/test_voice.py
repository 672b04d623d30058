"""The phone's voice, against a stand-in for the speech of iOS and Android. No real phone speaks here."""

from contextlib import closing

import pytest

from tests.browser.pages import Devices
from tests.support.hub import Hub

pytestmark = pytest.mark.slow

# As on iOS, a line that comes within 250 ms of a cancel is dropped without a sign. No line ever ends by itself.
PHONE = """async ([voices, facts]) => {
  window.voice?.hush();
  for (const [name, value] of Object.entries(facts))
    Object.defineProperty(navigator, name, { value, configurable: true });
  Object.assign(window, { spoken: [], asked: [], connected: true });
  let cancelledAt = -Infinity;
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  speechSynthesis.getVoices = () => voices;
  speechSynthesis.cancel = () => (cancelledAt = performance.now());
  speechSynthesis.speak = line => performance.now() - cancelledAt >= 249 && spoken.push(line);
  const { Voice } = await import("/static/js/eyes-free/voice.js");
  const askHub = ({ text }) => connected && asked.push(text);
  window.voice = new Voice({ on() {}, view: { you: 1 }, socket: { send: askHub } });
}"""
ANDROID = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0 Mobile Safari/537.36"
)


def listed(uri, lang="en-US", *, default=False, local=True):
    return {"voiceURI": uri, "lang": lang, "default": default, "localService": local}


SAFARI = [
    listed("com.apple.speech.synthesis.voice.Albert", default=True),
    listed("com.apple.eloquence.en-US.Grandpa", default=True),
    listed("com.apple.voice.compact.de-DE.Anna", "de-DE", default=True),
    listed("com.apple.voice.compact.en-GB.Daniel", "en-GB", default=True),
    listed("com.apple.voice.compact.en-US.Samantha", default=True),
]


@pytest.fixture(scope="module")
def phone(browser, tmp_path_factory):
    """Gives a new voice on a phone with these voices. The hub only serves the scripts, so one page is enough."""
    with Hub(data=tmp_path_factory.mktemp("data")) as hub, closing(Devices(browser)) as devices:
        page = devices.open(hub.url()).page

        def start(voices, language="en-US", user_agent="Mozilla/5.0"):
            page.evaluate(PHONE, [voices, {"language": language, "userAgent": user_agent}])
            return page

        yield start
    assert devices.faults == []


def said_at_once(page, script):
    return page.evaluate(f"() => {{ {script}; return spoken.map(line => line.text) }}")


def test_only_a_line_that_cuts_off_another_waits_and_a_newer_one_takes_its_place(phone):
    page = phone(SAFARI)
    assert said_at_once(page, "voice.say('10'); spoken[0].onend(); voice.say('20')") == ["10", "20"]
    assert said_at_once(page, "voice.say('30'); voice.say('40'); voice.add('50')") == ["10", "20"]
    page.wait_for_function("() => spoken.length > 2")
    assert said_at_once(page, "spoken[2].onend()") == ["10", "20", "40", "50"]


def test_a_waiting_line_is_never_said_once_the_phone_is_hushed(phone):
    page = phone(SAFARI)
    page.evaluate("voice.say('10'); voice.say('20'); voice.hush(); new Promise(later => setTimeout(later, 300))")
    assert said_at_once(page, "voice.say('30')") == ["10", "30"]


def test_a_line_with_cards_is_finished_and_one_with_a_topic_gives_way_only_to_its_own(phone):
    page = phone(SAFARI)
    script = """
      voice.say('10, 20', { topic: 'hand', cards: true });
      voice.say('Stale.', { topic: 'prompt' });
      voice.say('Refused.', { topic: 'notice' });
      voice.add('A caption.');
      voice.say('20', { topic: 'hand', cards: true });
      voice.say('Ready?', { topic: 'prompt' });
      for (const line of spoken) line.onend()"""
    assert said_at_once(page, script) == ["10, 20", "Refused.", "20", "Ready?"]


def test_a_line_whose_end_is_never_reported_does_not_hold_up_the_rest(phone):
    page = phone(SAFARI)
    page.evaluate("voice.say('Play', { topic: 'prompt', said: () => (window.counts = true) }); voice.add('Next')")
    page.wait_for_function("() => window.counts && spoken.at(-1).text === 'Next'")


def test_a_long_line_goes_to_the_hub_in_pieces_that_it_will_take(phone):
    page = phone([])
    asked = page.evaluate("voice.say('word '.repeat(100)); asked")
    assert asked == [("word " * 40).strip()]


def test_the_voice_is_a_plain_local_one_and_the_players_own_where_that_can_be_told(phone):
    for voices, language, chosen in (
        (SAFARI, "en-US", "Samantha"),
        (SAFARI, "en-GB", "Daniel"),
        (SAFARI, "de-DE", "Daniel"),
        ([listed("David"), listed("Hazel", "en-GB", default=True)], "en-US", "Hazel"),
        ([listed("Google", default=True, local=False), listed("Bad News"), listed("Samantha")], "en-US", "Samantha"),
    ):
        assert phone(voices, language).evaluate("voice.say('42'); spoken[0].voice.voiceURI").endswith(chosen)


def test_a_card_goes_to_no_voice_that_might_be_remote_even_with_the_hub_out_of_reach(phone):
    for voices, options in (
        ([listed("English", default=True)], {"user_agent": ANDROID}),
        ([listed("English United States", "en_US")], {}),  # Android, asking for desktop pages.
        ([listed("Google", local=False)], {}),
        ([], {}),
    ):
        page = phone(voices, **options)
        script = "voice.say('42'); connected = false; voice.say('43'); voice.say('Connection lost.')"
        assert (said_at_once(page, script), page.evaluate("asked")) == (["Connection lost."], ["42"])


def test_the_hub_says_a_line_that_the_phones_voice_fails_at(phone):
    page = phone(SAFARI)
    assert page.evaluate("voice.say('42'); spoken[0].onerror({ error: 'synthesis-failed' }); asked") == ["42"]
