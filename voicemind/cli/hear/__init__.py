"""`voicemind hear`: what the hub would make of some recordings or sentences."""

import sys
from pathlib import Path

import click

from voicemind import language as languages
from voicemind.cli import options, settings
from voicemind.errors import Problem


@click.command("hear")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a file, or a line of input.")
@options.recognizer
@options.model
@options.models
@options.language
@options.data
def command(
    files: tuple[str, ...], as_json: bool, recognizer: str, model: str | None, models: Path, language: str, data: Path
) -> None:
    """Print the commands in sound files.

    WAV, FLAC, Ogg and MP3 take the same path as the microphone, with every command allowed.

    With `--json -`, each line of standard input gives a "file" or a "text", and the moment of the game at which to hear
    it: {"text": "forty-two", "phase": "playing", "top": 12, "cards_left": 6}.
    """
    from voicemind.cli.hear.answers import answer_files, answer_lines, comprehension, warn
    from voicemind.hearing.recognizer import Recognizer
    from voicemind.language.phrases import Phrasebook

    if "-" in files and not as_json:
        raise Problem("- reads lines of JSON from standard input, not sound. Run `voicemind hear --json -`.")
    if "-" in files and len(files) > 1:
        raise Problem('- must be the only FILE. Name each recording in a line of input: {"file": "call.wav"}.')
    phrasebook = Phrasebook(languages.load(language), settings.current().phrases)

    def open_chosen() -> Recognizer:
        from voicemind.hearing.choice import open_recognizer

        if recognizer == "none":
            raise Problem("There is nothing to hear with. Choose --recognizer auto, vosk or whisper.")
        return open_recognizer(recognizer, phrasebook, models=models, data=data, model=model, report=warn)

    if "-" in files:
        all_good = answer_lines(sys.stdin.buffer, comprehension(phrasebook, models), open_chosen)
    else:
        all_good = answer_files(files, open_chosen(), comprehension(phrasebook, models), as_json=as_json)
    if not all_good:
        raise SystemExit(1)
