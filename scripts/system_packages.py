"""What voicemind needs of a Linux system, and how each package manager installs it.

On macOS and Windows the wheels bring PortAudio, and the system has a voice of its own.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from ctypes.util import find_library
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from steps import last_lines, run, step, tell

MANAGERS = {
    "apt-get": [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends"]],
    "dnf": [["dnf", "install", "-y"]],
    "pacman": [["pacman", "-S", "--needed", "--noconfirm"]],
}


@dataclass(frozen=True)
class Need:
    name: str
    met: Callable[[], object]
    apt: str
    dnf: str
    pacman: str

    def packages(self, manager: str) -> list[str]:
        return {"apt-get": self.apt, "dnf": self.dnf, "pacman": self.pacman}[manager].split()


def _program(*names: str) -> Callable[[], object]:
    return lambda: any(map(shutil.which, names))


def _library(name: str) -> Callable[[], object]:
    return lambda: find_library(name)


def _alsa_reaches_pulse() -> bool:
    folders = [Path("/usr/lib"), Path("/usr/lib64"), *Path("/usr/lib").glob("*-linux-*")]
    return any((folder / "alsa-lib/libasound_module_pcm_pulse.so").exists() for folder in folders)


def _vosk_can_load() -> bool:
    return platform.machine() != "aarch64" or find_library("atomic") is not None


def _can_emulate_an_old_processor() -> bool:
    return platform.machine() != "x86_64" or shutil.which("qemu-x86_64") is not None


def _has_korean_font() -> bool:
    """Without one, the Korean pages would be measured in empty boxes of another width."""
    fonts = shutil.which("fc-list")
    return bool(fonts and subprocess.run([fonts, ":lang=ko"], capture_output=True, check=False).stdout)


_VENV = f"python3.{sys.version_info.minor}-venv"
_CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
TO_PLAY = (
    Need("Python's venv", lambda: find_spec("ensurepip"), _VENV, "python3", "python"),
    Need("PortAudio", _library("portaudio"), "libportaudio2", "portaudio", "portaudio"),
    Need("eSpeak NG", _library("espeak-ng"), "espeak-ng", "espeak-ng", "espeak-ng"),
    Need("libatomic", _vosk_can_load, "libatomic1", "libatomic", "gcc-libs"),
)
TO_TEST = (
    *TO_PLAY,
    Need("eSpeak NG's command", _program("espeak-ng"), "espeak-ng", "espeak-ng", "espeak-ng"),
    Need("PulseAudio", _program("pulseaudio"), "pulseaudio", "pulseaudio", "pulseaudio"),
    Need("PulseAudio's tools", _program("paplay"), "pulseaudio-utils", "pulseaudio-utils", "libpulse"),
    Need("ALSA's plugins", _alsa_reaches_pulse, "libasound2-plugins", "alsa-plugins-pulseaudio", "pulseaudio-alsa"),
    Need("Chromium", _program(*_CHROMIUMS), "chromium-headless-shell", "chromium", "chromium"),
    Need("Firefox", _program("firefox-esr", "firefox"), "firefox-esr", "firefox", "firefox"),
    Need("WebKit", _program("WebKitWebDriver"), "webkit2gtk-driver", "webkitgtk6.0", "webkitgtk-6.0"),
    Need("A Korean font", _has_korean_font, "fonts-nanum", "google-noto-sans-cjk-fonts", "noto-fonts-cjk"),
    Need("Xvfb", _program("Xvfb"), "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    Need("Node.js", _program("npm"), "nodejs npm", "nodejs npm", "nodejs npm"),
    Need("QEMU", _can_emulate_an_old_processor, "qemu-user", "qemu-user", "qemu-user"),
    Need("Git", _program("git"), "git", "git", "git"),
    Need("systemd-analyze", _program("systemd-analyze"), "systemd", "systemd", "systemd"),
)


def provide(needs: Sequence[Need]) -> str | None:
    """Installs what is missing. If it cannot, it returns what the user should do."""
    missing = [need for need in needs if not need.met()] if sys.platform == "linux" else []
    if not missing:
        return None
    names = ", ".join(need.name for need in missing)
    manager = next(filter(shutil.which, MANAGERS), None)
    if manager is None:
        return f"Install these with your package manager: {names}."
    *preparations, install = MANAGERS[manager]
    install = [*install, *dict.fromkeys(package for need in missing for package in need.packages(manager))]
    if (as_root := _as_root()) is not None:
        with step(f"Installing {names} with {manager}"):
            # One stale source makes a preparation fail, and the install may work all the same.
            *_, result = [
                run([*as_root, "env", "DEBIAN_FRONTEND=noninteractive", *one]) for one in (*preparations, install)
            ]
        if result.returncode == 0:
            return None
        tell(last_lines(result))
    commands = " && ".join(shlex.join(["sudo", *command]) for command in (*preparations, install))
    return f"Missing: {names}. To install:\n  {commands}"


def _as_root() -> list[str] | None:
    """What to put before a command to run it as root, or None if that cannot be done."""
    if os.geteuid() == 0:
        return []
    if not shutil.which("sudo"):
        return None
    if sys.stdin and sys.stdin.isatty():
        tell("Some system packages are missing, and sudo may ask for your password.")
    elif subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode != 0:
        return None
    return ["sudo"] if subprocess.run(["sudo", "true"]).returncode == 0 else None
