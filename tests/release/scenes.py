"""What the recorder has a release do. Tests replay the recordings and not this, so the next release may change it."""

from tests.support.hub import open_play, play_level

CODE = "tiger-lemon"
_UPGRADE = {"Connection": "Upgrade", "Upgrade": "websocket"}


def start(*options):
    return {"start": list(options)}


def deal(*hands):
    return {"deal": hands}


def tap(name, kind, /, **fields):
    return {"from": name, "send": {"type": kind, **fields}}


def taps(name, kinds):
    return [tap(name, kind) for kind in kinds.split()]


def join(*names):
    return [tap(name, "join", name=name) for name in names]


def come_back(*names):
    return [tap(name, "join", token=f"token-of-{name.lower()}") for name in names]


def ready(*names):
    return [tap(name, "ready") for name in names]


def play(name, *cards):
    return [tap(name, "play", card=card) for card in cards]


def slowly(step, seconds=2):
    return {**step, "pause": seconds}


def request(line, **details):
    return {"request": line, **details}


def say(sentence, **headers):
    return request(f"POST /say?code={CODE}", body=sentence, headers=headers)


def history(*options):
    return {"run": ["history", "--json", *options]}


def routes():
    yield start("--code", CODE)
    yield request("GET /health")
    for path in ("/", "/table", "/invite.json", "/qr.svg"):
        yield from (request(f"GET {path}{query}") for query in ("?code=Tiger+Lemon", "", "?code=wrong"))
    yield say("how many lives")
    yield say("text=help", **{"Content-Type": "application/x-www-form-urlencoded"})
    yield say('{"text": "help"}', **{"Content-Type": "application/json"})
    yield say("help", Accept="text/plain")
    yield from (say("lovely weather"), say(" "), say("help", **{"Content-Length": "4097"}))
    yield from (say("help", Host="example.com"), say("help", Origin="http://example.com"))
    yield request("POST /say?code=wrong", body="help")
    yield request("GET /ws?code=wrong", headers=_UPGRADE)
    yield request(f"GET /ws?code={CODE}", headers=_UPGRADE)
    yield request("GET /invite.json?code=guess{n}", times=30)


def phones():
    yield from (start("--code", CODE), deal([20], [60]), deal([15, 70], [45, 90]), deal([10, 40, 70], [20, 50, 80]))
    yield from (tap("Ana", "start"), tap("Ana", "join", name=""), tap("Ana", "join", token="guess"))
    yield from (*join("Ana", "Ana"), *taps("Ana", "start ready ping win add_bot remove_bot remove_bot"))
    yield tap("Ben", "join", name="Ben", probes=True)
    yield from (tap("Ana", "eyes_free"), tap("Ana", "eyes_free", on=False))
    yield slowly(tap("Ana", "speak", text="42", id=1), 10)
    yield from (*taps("Ana", "start start help rules how_to_join repeat review status yes undo"), *play("Ana", 20))
    for topic in ("level", "lives", "shurikens", "last_card", "not_ready", "cards_left"):
        yield tap("Ana", "status", topic=topic)
    yield from (tap("Ana", "voice", topic=topic) for topic in ("slower", "faster", "louder", "quieter", "higher"))
    yield from (*ready("Ana", "Ben", "Ben"), *play("Ana", 60), tap("Ana", "play", card=20, round="<last round>"))
    yield from (tap("Ana", "play", card=20, round="<this round>"), *play("Ben", 60), tap("Ana", "review"))
    yield from (say("we're ready"), tap("Ben", "refocus"), *ready("Ana", "Ben"), say("I play 15"), tap("Ana", "undo"))
    yield from (*ready("Ana", "Ben"), *play("Ana", 15), slowly(*play("Ana", 70)))
    yield from (tap("Ana", "shuriken"), tap("Ben", "no"), tap("Ana", "shuriken"), tap("Ben", "yes"))
    yield from (*taps("Ana", "sleep wake mistake quit ready no"), *ready("Ana", "Ben"), slowly(*play("Ben", 20)))
    yield from (tap("Ana", "new_game"), tap("Ana", "quit"), tap("Ben", "yes"))


def seats():
    yield from (start("--code", CODE), deal([20], [60], [80]), *join("Ana", "Ben", "Cy"), tap("Ana", "start"))
    yield from (*ready("Ana", "Ben", "Cy"), *join("Dee"), tap("Dee", "ready"), tap("Dee", "claim", seat=2))
    yield from (tap("tab", "join", token="<Ana's token>"), {"drop": "tab"}, {"drop": "Ben"}, tap("Ana", "shuriken"))
    yield from (tap("Dee", "claim", seat=2), tap("Ana", "yes"), {"drop": "Cy"}, *taps("Ana", "go_on yes"))
    yield from (tap("Dee", "leave"), *taps("Ana", "quit yes leave"))


def house_rules():
    names = ("Ana", "Ben", "Cy", "Dee", "Eli")
    yield from (start("--code", CODE, "--house-rule", "gentle"), *join(*names), tap("Ana", "standard_rules"))
    yield from (tap("Ana", "house_rule", topic=rule) for rule in ("big_table", "one_life", "blind_start", "gentle"))
    yield from (*join("Eli"), tap("Ana", "house_rule", topic="big_table", on=False))
    yield from (tap("Ana", "house_rule", topic="gentle", on=False), deal([10], [20], [30], [40], [50]))
    yield from taps("Ana", "start standard_rules")


def face_down():
    yield from (start("--code", CODE, "--close-call", "0"), deal([20], [60]), deal([15, 70], [45, 90]))
    yield from (deal([10, 40, 70], [20, 50, 80]), *join("Ana", "Ben"), tap("Ana", "blind"), *ready("Ana", "Ben"))
    yield from (say("I play 20"), *play("Ana", 20), *play("Ben", 60), *ready("Ana", "Ben"))
    yield from (*play("Ben", 45), *play("Ana", 15, 70), *play("Ben", 90), *taps("Ana", "new_game yes"))


def real_cards():
    yield from (start("--code", CODE), *join("Ana"), tap("Ana", "deck"), tap("Ana", "deck", players=3))
    yield from (tap("referee", "ready"), *play("referee", 30), tap("referee", "correct", card=13))
    yield from (*play("referee", 13, 7), tap("referee", "yes"), *taps("referee", "level_complete add_bot turn_over"))
    yield from (*taps("referee", "shuriken yes"), *play("referee", 5), tap("referee", "ready"), *play("referee", 40))
    yield from taps("referee", "undo ready mistake quit yes")
    yield from (tap("Ana", "house_rule", topic="blind_start"), tap("Ana", "deck", players=2), tap("referee", "ready"))
    yield from (*play("referee", 8), tap("referee", "turn_over"), *play("referee", 8, 64))


def win():
    yield from (start("--code", CODE, "--deck", "4"), say("start game"))
    yield from (*taps("referee", "level_complete") * 8, *taps("referee", "ready blind"))


def lesson():
    yield from (start("--code", CODE), *join("Ana", "Ben"), *taps("Ana", "skip teach add_bot"), *ready("Ana", "Ben"))
    yield from (*play("Ana", "<my lowest>"), *play("Ben", "<my lowest>"), *ready("Ana", "Ben"))
    yield from (slowly(*play("Ben", "<my lowest>")), tap("Ana", "shuriken"), tap("Ben", "yes"))
    yield from taps("Ana", "teach skip")


def saved_phones():
    yield from ({"database": "phones.sql"}, history(), start(), *come_back("Ana", "Ben", "Cy"), *ready("Ana", "Ben"))
    yield from (deal([1, 2, 3], [4, 5, 6], [7, 8, 9]), *play("Ben", 9), *play("Ana", 12), slowly(*play("Ben", 15), 5))
    yield history()


def saved_real_cards():
    yield from ({"database": "real-cards.sql"}, history(), start(), *play("referee", 25), tap("referee", "ready"))
    yield from (*play("referee", 70, 88), history())


def saved_call():
    names = ("Ana", "Ben", "Cy", "Dee")
    yield from ({"database": "call.sql"}, history("--player", "ana"), start(), *come_back(*names, "Eli"))
    yield from (deal([1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 11, 12]), *ready(*names))
    yield from (*play("Ben", 31), *play("Cy", 38, 73), *play("Ben", 77), *play("Ana", 96))


def saved_call_undone():
    yield from ({"database": "call.sql"}, start(), *come_back("Ana", "Ben", "Cy", "Dee"))
    yield from (deal([1, 2], [3, 4], [5, 6], [7, 8]), tap("Ana", "undo"))


def saved_history():
    yield from ({"database": "history.sql"}, history(), history("--player", "Cy"), start(), *come_back("Ana"))
    yield history()


def saved_settings():
    yield start("--settings", "{stored}/settings.toml", "--satellite", "{satellite}")
    yield from (request(f"GET /invite.json?code={CODE}"), say("판 벌이자"), say("다들 모였다"))


def saved_phrases():
    yield from (start("--settings", "{stored}/phrases.toml", "--code", CODE), deal([20], [60]), *join("Ana", "Ben"))
    sentences = "go easy on us", "deal us in", "let's roll", "hold the horses", "let's roll", "down goes twenty"
    yield from map(say, (*sentences, "take breather", "pack it in", "make it so", "cardboard for three"))


CONVERSATIONS = (routes, phones, seats, house_rules, face_down, real_cards, win, lesson)
OPENINGS = (saved_phones, saved_real_cards, saved_call, saved_call_undone, saved_history, saved_settings, saved_phrases)


def store_phones(hub):
    """Leave level 2 half played, with a bot at the table, an eyes-free player and a latecomer."""
    hub.deal([20], [40], [60])
    hub.deal([4, 12], [9, 15], [99, 100])
    ana, ben = hub.phone("Ana"), hub.phone("Ben")
    ben.send("eyes_free")
    ana.send("house_rule", topic="one_life")
    ana.send("add_bot")
    ana.send("start")
    play_level(ana, ben)
    open_play(ana, ben)
    ana.send("play", card=4)
    hub.phone("Cy").sees(pile=[4])


def store_real_cards(hub):
    """Leave level 2 half played, with the discards after a mistake still being called."""
    for sentence in ("real cards for three", "ready", "level complete", "ready", "10", "42", "17", "yes"):
        hub.type(sentence)
    hub.phone().sees(pile=[10, 42], discards=[17])


def store_call(hub):
    """Leave a question open, after a mistake by a call that can still be undone."""
    hub.deal([38], [2], [28], [46])
    hub.deal([23, 96], [31, 77], [38, 73], [1, 2])
    ana, ben, _, dee = phones = [hub.phone(name) for name in ("Ana", "Ben", "Cy", "Dee")]
    ben.send("eyes_free")
    ana.send("start")
    play_level(*phones)
    open_play(*phones)
    dee.send("play", card=1)
    hub.phone("Eli").sees(pile=[1])
    hub.type("I play 23")
    ana.sees(lives=3)
    ana.send("quit")
    ana.sees(question="quit")


def store_history(hub):
    """Leave a game lost with real cards, one given up face down, and one that has just been won."""
    phones = [hub.phone(name) for name in ("Ana", "Ben", "Cy", "美咲")]
    ana = phones[0]
    ana.send("deck", players=2)
    for kind in ("level_complete", "mistake", "mistake", "quit", "blind"):
        ana.send(kind)
    ana.sees(face_down=True)
    play_level(*phones)
    ana.send("new_game")
    ana.send("yes")
    for phone in phones:
        phone.sees(level=1, face_down=False)
    for _level in range(8):
        play_level(*phones)


DATABASES = {"phones": store_phones, "real-cards": store_real_cards, "call": store_call, "history": store_history}
