"""`voicemind doctor` checks all that a spoken game needs, and names the cure for what fails."""

import shutil
import textwrap
from contextlib import closing
from functools import partial
from itertools import chain

import click

from voicemind.cli import options
from voicemind.hearing.choice import Choice
from voicemind.hub.logs import report


@click.command("doctor")
@options.microphone
@options.loudspeaker
@options.satellite
@options.hearing
@options.voice
@options.host
@options.port
@options.address
def command(
    microphone: str | None,
    loudspeaker: str | None,
    satellite: str | None,
    choice: Choice,
    voice: str | None,
    host: str,
    port: int,
    address: str | None,
) -> None:
    """Check the sound, the model and the network.

    It speaks, has you say three phrases, and names the cure for each failure. No sound is saved.
    """
    from voicemind.audio.local import LocalRoom
    from voicemind.audio.satellite import SatelliteRoom
    from voicemind.cli.doctor.findings import Mark, appliance, encoder, network
    from voicemind.cli.doctor.recorder import RoomRecorder
    from voicemind.cli.doctor.sound_checks import check_sound
    from voicemind.speaking.voices.choice import Voice

    open_room = partial(SatelliteRoom, satellite) if satellite else partial(LocalRoom, microphone, loudspeaker)
    colours = {Mark.GOOD: "green", Mark.NOTE: "yellow", Mark.BAD: "red"}
    width = max(shutil.get_terminal_size((120, 0)).columns - 20, 30)
    failures = 0
    with closing(Voice(voice, choice.phrasebook.language, choice.models, report)) as speaking:
        sound = check_sound(RoomRecorder(open_room), speaking, choice)
        for finding in chain([network(host, port, address)], appliance(), encoder(choice), sound):
            failures += finding.mark is Mark.BAD
            text = f"\n{'':19}".join(textwrap.wrap(finding.text, width, break_on_hyphens=False))
            click.echo(f"{click.style(f'{finding.mark:5}', fg=colours[finding.mark])} {finding.subject:12} {text}")
    if failures:
        click.echo("Mend what failed, and run this again. A game by phones alone needs only the network.")
        raise SystemExit(1)
    click.echo("Ready to play.")
