"""`voicemind hear`: what the hub would make of some recordings or sentences."""

import sys

import click

from voicemind.cli import options
from voicemind.errors import Problem
from voicemind.hearing.choice import Choice


@click.command("hear")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a file, or a line of input.")
@options.hearing
def command(files: tuple[str, ...], as_json: bool, choice: Choice) -> None:
    """Print the commands in sound files.

    WAV, MP3, M4A and any other sound take the same path as the microphone, with every command allowed.

    With `--json -`, each line of standard input gives a "file" or a "text", and the moment of the game at which to hear
    it: {"text": "forty-two", "phase": "playing", "top": 12, "cards_left": 6}.
    """
    from voicemind.cli.hear.answers import Answerer

    if "-" in files and not as_json:
        raise Problem("- reads lines of JSON from standard input, not sound. Run `voicemind hear --json -`.")
    if "-" in files and len(files) > 1:
        raise Problem('- must be the only FILE. Name each recording in a line of input: {"file": "call.wav"}.')
    answerer = Answerer(choice)
    if "-" in files:
        answerer.answer_lines(sys.stdin.buffer)
    else:
        answerer.answer_files(files, as_json=as_json)
    if answerer.failed:
        raise SystemExit(1)
