"""Downloads models and voices so that each one's folder is either whole or absent.

All work happens under `.partial/` beside the target, which then appears by one rename.
"""

import errno
import hashlib
import logging
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import filelock
from msgspec import Struct

from voicemind.errors import Problem

Report = Callable[[str], None]

PATIENCE = 30.0  # Seconds for which a server may be silent.


class Download(Struct, frozen=True):
    """A model or a voice that can be downloaded."""

    name: str  # Options take this, and its folder among the models is called so.
    size: int
    sha256: str  # Of its largest file.
    note: str

    def obtain(self, models: Path, report: Report, patience: float = PATIENCE) -> Path:
        """Return its folder, downloading it first if it is not there."""
        return install(models / self.name, lambda work: self.build(work, models, report, patience), report)

    def build(self, work: Path, models: Path, report: Report, patience: float) -> Path:
        """Fetch it into the folder `work`, and return the finished folder in there."""
        raise NotImplementedError


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def install(target: Path, build: Callable[[Path], Path], report: Report) -> Path:
    """Make the folder `target` unless it is there. `build` gets a folder to work in, and returns the finished one."""
    if target.is_dir():
        return target
    try:
        with _locked_work_folder(target, report) as work:
            if not target.is_dir():
                build(work).rename(target)
            shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise Problem(
            f"Cannot write {target.name} into {target.parent}: {error.strerror or error}. "
            "Make room there, or choose another folder with --models."
        ) from error
    return target


def uninstall(target: Path, report: Report) -> bool:
    """Remove `target` and any unfinished download of it, and return whether there was either."""
    if not target.is_symlink() and not target.exists() and not _work_folder(target).exists():
        return False
    try:
        with _locked_work_folder(target, report) as work:
            if target.is_symlink() or target.exists():
                target.rename(work / uuid4().hex)  # First out of sight, so that no half of it is ever loaded.
            shutil.rmtree(work)
    except OSError as error:
        raise Problem(f"Cannot remove {target}: {error.strerror or error}. Stop any hub that uses it.") from error
    return True


def _work_folder(target: Path) -> Path:
    return target.parent / ".partial" / target.name


@contextmanager
def _locked_work_folder(target: Path, report: Report) -> Iterator[Path]:
    work = _work_folder(target)
    work.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(work.parent / f"{target.name}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        report(f"Waiting for another voicemind that is working on {target.name}.")
        lock.acquire()
    try:
        work.mkdir(exist_ok=True)
        yield work
    finally:
        with suppress(OSError):
            work.rmdir()  # It stays if it holds files that the next try can use.
        lock.release()


def fetch(url: str, sha256: str, file: Path, report: Report, patience: float = PATIENCE) -> None:
    """Download `file` with a progress bar, and check its sha256. Give up on `patience` seconds of silence."""
    import pooch
    import requests

    pooch.get_logger().disabled = True  # It would print the whole address, which may hold a mirror's password.
    host = urlsplit(url).hostname or "the server"
    download = pooch.HTTPDownloader(progressbar=True, timeout=patience, chunk_size=64 * 1024)
    try:
        _within(patience, lambda: download(url, None, None, check_only=True))
        report(f"Downloading {file.name}. This happens once.")
        pooch.retrieve(url, sha256, file.name, file.parent, downloader=download)
        return
    except (TimeoutError, requests.Timeout):
        cause = f"did not answer within {patience:g} seconds"
    except requests.HTTPError as error:
        cause = f"answered with error {getattr(error.response, 'status_code', '')}"
    except requests.exceptions.SSLError:
        cause = "has a certificate that cannot be trusted (is this machine's clock right?)"
    except requests.exceptions.ChunkedEncodingError:
        cause = "broke off"
    except (requests.RequestException, ValueError) as error:
        if type(error) is ValueError:  # Pooch's for a wrong checksum. Its subclasses come from a malformed address.
            raise Problem(
                f"What {host} sent is not {file.name}: its checksum is wrong. "
                "If this network has a sign-in page, sign in and try again."
            ) from None
        cause = "cannot be reached"
    raise Problem(f"Cannot download {file.name}: {host} {cause}. Check the connection and try again.")


def _within(seconds: float, contact: Callable[[], object]) -> None:
    """Make a first contact on a thread that can be left behind, because no socket timeout covers a name look-up."""
    import multiprocessing.pool

    with multiprocessing.pool.ThreadPool(1) as pool:
        try:
            pool.apply_async(contact).get(seconds)
        except multiprocessing.TimeoutError:
            raise TimeoutError from None


def has_checksum(file: Path, sha256: str) -> bool:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == sha256


def reach_hugging_face(repo: str, revision: str, name: str, patience: float) -> None:
    """Raise a `Problem` unless the site offers this file in time. A download would keep trying a dead network."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    _silence_hugging_face()
    url = hf_hub_url(repo, name, revision=revision)
    try:
        _within(patience, lambda: get_hf_file_metadata(url, token=False, timeout=patience))
    except Exception as error:  # Its errors change with its version and its HTTP library.
        raise _not_on_hugging_face(repo) from error


def from_hugging_face(repo: str, revision: str, files: Mapping[str, str | None], folder: Path) -> None:
    """Fetch each file, and check it against its sha256 if one is given. The library shows progress on a terminal."""
    from huggingface_hub import hf_hub_download

    _silence_hugging_face()
    for name, sha256 in files.items():
        try:
            file = Path(hf_hub_download(repo, name, revision=revision, local_dir=folder, token=False))
        except Exception as error:  # Its errors change with its version and its HTTP library.
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
                raise
            raise _not_on_hugging_face(repo) from error
        if sha256 and not has_checksum(file, sha256):
            file.unlink()
            raise Problem(f"{name} of {repo} arrived damaged: its checksum is wrong. Try again.")


def _silence_hugging_face() -> None:
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # It warns of every retry, and of having no token.


def _not_on_hugging_face(repo: str) -> Problem:
    return Problem(f"Cannot download {repo} from Hugging Face. Check the connection and try again.")
