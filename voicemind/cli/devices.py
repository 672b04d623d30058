"""`voicemind devices` lists the microphones and loudspeakers."""

import click

from voicemind.audio.devices import DeviceKind, devices


@click.command()
def command() -> None:
    """List the microphones and loudspeakers."""
    found = {kind: devices(kind) for kind in DeviceKind}
    for kind, known in found.items():
        click.echo(f"{kind.capitalize()}s:")
        for device in known:
            channels = "1 channel" if device.channels == 1 else f"{device.channels} channels"
            click.echo(f"  {device.name}  ({'the default, ' if device.default else ''}{device.rate} Hz, {channels})")
        if not known:
            click.echo("  None. Plug one in, and check that the system's sound settings show it.")
    click.echo("Choose by any part of a name, as in: voicemind --microphone usb --loudspeaker usb")
