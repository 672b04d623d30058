"""Downloads models and voices so that each one's folder is either whole or absent.

All work happens under `.partial/` beside the target, which then appears by one rename.
"""

import errno
import hashlib
import logging
import queue
import shutil
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from urllib.parse import urlsplit
from uuid import uuid4

import filelock

from voicemind.errors import Problem

Report = Callable[[str], None]

PATIENCE = 30.0  # Seconds for which a server may be silent.
_CHUNK = 64 * 1024  # A server that cannot send this much within the patience counts as silent.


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


def fetch(url: str, size: int, sha256: str, file: Path, report: Report, patience: float = PATIENCE) -> None:
    """Download `file` and check its sha256. Give up when the server is silent for `patience` seconds."""
    import requests

    host = urlsplit(url).hostname or "the server"  # Not the whole address, which may hold a mirror's password.
    reported = 0
    try:
        for received in _retrieve(url, size, sha256, file, patience):
            if (tenths := min(10, 10 * received // size)) > reported:
                report(f"Downloading {file.name}: {10 * tenths}% of {megabytes(size)}")
                reported = tenths
        return
    except queue.Empty:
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


def _retrieve(url: str, size: int, sha256: str, file: Path, patience: float) -> Iterator[int]:
    """Yield the bytes received so far. Pooch runs on a thread, as no socket timeout covers a hanging name look-up."""
    import pooch

    pooch.get_logger().disabled = True  # It would print the whole address.
    progress: queue.SimpleQueue[int | Exception | None] = queue.SimpleQueue()
    abandoned = threading.Event()

    def download(url: str, path: str, _pooch: None) -> None:
        def write(chunk: bytes) -> None:
            if abandoned.is_set() or stream.tell() > size:
                raise ValueError("The rest is not wanted.")
            stream.write(chunk)
            progress.put(stream.tell())

        with Path(path).open("wb") as stream:
            counted = SimpleNamespace(write=write, flush=stream.flush)
            pooch.HTTPDownloader(chunk_size=_CHUNK, timeout=2 * patience)(url, counted, None)

    def run() -> None:
        try:
            pooch.retrieve(url, sha256, file.name, file.parent, downloader=download)
            progress.put(None)
        except Exception as error:
            progress.put(error)

    threading.Thread(target=run, name="download", daemon=True).start()
    try:
        while (news := progress.get(timeout=patience)) is not None:
            if isinstance(news, Exception):
                raise news
            yield news
    finally:
        abandoned.set()


def has_checksum(file: Path, sha256: str) -> bool:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == sha256


def unzip(archive: Path, folder: Path) -> Path:
    """Unpack an archive that holds one top folder, and return that folder."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        with zipfile.ZipFile(archive) as opened:
            # Read as Windows would, which takes both kinds of slash and knows drives.
            paths = [PureWindowsPath(name) for name in opened.namelist()]
            if any(path.anchor or ".." in path.parts for path in paths):
                raise Problem(f"{archive.name} would write outside its folder, so it was not unpacked.")
            tops = {path.parts[0] for path in paths if path.parts}
            if len(tops) != 1:
                raise Problem(f"{archive.name} should hold one folder, but holds {len(tops)} things.")
            opened.extractall(folder)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise Problem(f"{archive} is not a whole zip file. Delete it and download it again.") from error
    return folder / tops.pop()


def from_hugging_face(repo: str, revision: str, files: Mapping[str, str | None], folder: Path) -> None:
    """Fetch each file, and check it against its sha256 if one is given. The library shows progress on a terminal."""
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # It warns of every retry, and of having no token.
    for name, sha256 in files.items():
        try:
            file = Path(hf_hub_download(repo, name, revision=revision, local_dir=folder, token=False))
        except Exception as error:  # Its errors change with its version and its HTTP library.
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
                raise
            raise Problem(f"Cannot download {repo} from Hugging Face. Check the connection and try again.") from error
        if sha256 and not has_checksum(file, sha256):
            file.unlink()
            raise Problem(f"{name} of {repo} arrived damaged: its checksum is wrong. Try again.")
