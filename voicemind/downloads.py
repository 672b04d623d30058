"""Downloads models and voices so that each one's folder is either whole or absent.

All work happens under `.partial/` beside the target, which then appears by one rename. What has come stays there, so a
download goes on from the byte at which it was stopped.
"""

import hashlib
import os
import shutil
import sys
import threading
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import filelock
from msgspec import Struct
from tqdm import tqdm

from voicemind.errors import Problem

VOSK_SITE = "VOICEMIND_VOSK_MIRROR", "https://alphacephei.com/vosk/models"  # The variable that overrides it, and it.
HUGGING_FACE = "HF_ENDPOINT", "https://huggingface.co"
PATIENCE = 5, 30  # Seconds in which a server must take the connection, and for which it may then be silent.
PAUSES = 0, 2, 5, 10, 20  # Seconds before each new try on a line that has worked, and has stopped giving anything.

tqdm.set_lock(threading.RLock())  # Its own is a semaphore of the system's, which may start a process to watch it.


class _Bar(tqdm):  # type: ignore[misc]
    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        super().display(msg, pos)
        self.fp.write("\r")  # Or else the hub's next line would begin at the right edge.


class Download(Struct, frozen=True):
    """A model or a voice that can be downloaded."""

    kind: str  # vosk, whisper, encoder or voice.
    name: str  # Options take this, and its folder among the models is called so.
    note: str
    size: int
    source: str  # The folder on the site.
    files: dict[str, str]  # The sha256 of each.
    finish: Callable[[Path], Path] = Path  # It is given the folder of those files, and returns the folder to keep.

    def obtain(self, models: Path) -> Path:
        """Return its folder, downloading it first if it is not there."""
        return install(models / self.name, lambda work: self.finish(self._fetch(work / "files", models)))

    def _fetch(self, folder: Path, models: Path) -> Path:
        site, title = os.environ.get(*(VOSK_SITE if self.kind == "vosk" else HUGGING_FACE)), f"Downloading {self.name}"
        untold = [f"{title} ({self.size / 1e6:,.0f} MB).\n"]
        with _Bar(desc=title, total=self.size, unit="B", unit_scale=True, leave=False, disable=None) as bar:

            def show_progress() -> None:
                if bar.disable and untold:  # There is no terminal for a bar.
                    sys.stderr.write(untold.pop())
                bar.update(sum(map(_size, (folder / name for name in self.files))) - bar.n)

            for name, sha256 in self.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                if name.endswith(".zip") and (models / name).is_file():  # It was brought to a machine with no network.
                    shutil.copyfile(models / name, folder / name)
                if trouble := fetch(f"{site.rstrip('/')}/{self.source}{name}", sha256, folder / name, show_progress):
                    raise Problem(f"Cannot download {self.name}: {trouble}, and try again. What has come is kept.")
        return folder


def catalogue(kind: str, finish: Callable[[Path], Path] = Path) -> dict[str, Download]:
    """Return the downloads of one kind in `downloads.toml`, by name."""
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))[kind]
    return {name: Download(kind, name, finish=finish, **entry) for name, entry in entries.items()}


def install(target: Path, build: Callable[[Path], Path]) -> Path:
    """Make the folder `target` unless it is there. `build` gets a folder to work in, and returns the finished one."""
    if not target.is_dir():
        with _work_folder(target) as work:
            if not target.is_dir():  # Or else another voicemind made it while this one waited.
                build(work).rename(target)
    return target


def uninstall(target: Path) -> None:
    """Remove `target` and any unfinished download of it."""
    with _work_folder(target) as work:
        if os.path.lexists(target):
            target.rename(work / f"removed-{os.getpid()}")  # First out of sight, so that no half of it is ever loaded.


@contextmanager
def _work_folder(target: Path) -> Iterator[Path]:
    """Lock the target's work folder against other voiceminds, and clear it away unless the work fails."""
    work = target.parent / ".partial" / target.name
    try:
        with filelock.FileLock(f"{work}.lock"):
            work.mkdir(exist_ok=True)
            yield work
            shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        cure = "Make room there, stop any hub that uses it, or choose another folder with --models."
        raise Problem(f"Cannot change {target}: {error.strerror or error}. {cure}") from error


def fetch(url: str, sha256: str, file: Path, on_progress: Callable[[], None]) -> str | None:
    """Complete and check the file, or return why not. A line that breaks is tried for as long as it gives anything."""
    pauses: Iterator[float] = iter(())  # A machine that is offline learns so at once.
    while not _is_whole(file, sha256):
        had = _size(file)
        if trouble := _append(url, file, on_progress):
            pauses = iter(PAUSES) if _size(file) > had else pauses
            if (pause := next(pauses, None)) is None:
                return trouble
            time.sleep(pause)
        elif not _is_whole(file, sha256):
            file.unlink(missing_ok=True)
            if not had:  # Or else the fault may have been in the earlier part.
                return f"{file.name} came with the wrong checksum. Check the network"
    return None


def _append(url: str, file: Path, on_progress: Callable[[], None]) -> str | None:
    """Add the rest of the file, or return what went wrong. That never quotes the address, which may hold a password."""
    import requests

    headers, host = {"Range": f"bytes={_size(file)}-", "Accept-Encoding": "identity"}, "its site"
    try:
        host = urlsplit(url).hostname or host
        with requests.get(url, headers=headers, stream=True, timeout=PATIENCE) as response:
            if response.status_code == 416:  # There is no rest.
                return None
            if not response.ok:
                return f"{host} answered with error {response.status_code}. Check the network"
            if "html" in response.headers.get("Content-Type", ""):
                return "a web page came in its place. If this network has a sign-in page, sign in"
            with file.open("ab" if response.status_code == 206 else "wb") as stream:
                for chunk in response.iter_content(65_536):
                    stream.write(chunk)
                    on_progress()
    except requests.exceptions.SSLError:
        return f"{host} has a certificate that cannot be trusted. Check this machine's clock"
    except (requests.RequestException, ValueError):
        return f"{host} cannot be reached. Check the connection"
    return None


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0


def _is_whole(file: Path, sha256: str) -> bool:
    if not file.exists():
        return False
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == sha256
