"""The work behind scripts/play and scripts/test, the same on every platform. It needs only the standard library.

What is installed is stamped, so a second run starts at once and needs no network. Each step prints one line, to
standard error, which leaves standard output to the hub's lines.
"""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import tomllib
from collections.abc import Sequence
from pathlib import Path

import system_packages
from steps import must, run, step, tell

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = str(TOOLS / "python")
PIP_INSTALL = (PYTHON, "-m", "pip", "install", "--prefer-binary", "--no-compile", "--disable-pip-version-check")
BY_FILE = ["--dist=loadfile", "--no-loadscope-reorder"]  # A file's tests share its hub or model.
NO_TESTS = 5  # pytest's exit status.


def play(arguments: list[str]) -> int:
    if cure := system_packages.provide(system_packages.TO_PLAY):
        tell(f"{cure}\nGoing on without: the game can be played by phone alone.")
    install_python_packages(["piper"] if wants_piper(arguments) else [])
    # An editable install is only a .pth file, which Python skips once iCloud has hidden it. Children inherit this.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    command = [PYTHON, "-P", "-m", "voicemind", *arguments]
    if sys.platform != "win32":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec, and Ctrl-C is the hub's to answer.
    return subprocess.call(command)


def wants_piper(arguments: list[str]) -> bool:
    """Return whether the arguments name one of Piper's voices. Only Linux has Piper without that."""
    values = (argument.removeprefix("--voice=") for argument in arguments)
    return any(value == "piper" or value.startswith("piper-") or value.endswith(".onnx") for value in values)


def test(arguments: list[str]) -> int:
    if cure := system_packages.provide(system_packages.TO_TEST):
        sys.exit(cure)
    install_python_packages(["piper", "test"])
    npm = install_node_tools()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each of the tests' many hubs would compile the package anew.
    pytest = [PYTHON, "-m", "pytest", *(argument for argument in arguments if argument != "--quick")]
    quick = {
        "ruff check": [PYTHON, "-m", "ruff", "check"],
        "ruff format": [PYTHON, "-m", "ruff", "format", "--check"],
        "mypy": [PYTHON, "-m", "mypy"],
        "layers": [str(TOOLS / "lint-imports")],
        "page checks": [npm, "run", "check"],
        "quick tests": [*pytest, "-n2", *BY_FILE, "-m", "not slow"],
    }
    slow = {  # A third worker fills the others' waits. Each test with real sound has a room and a core to itself.
        "slow tests": [*pytest, "-n3", *BY_FILE, "-m", "slow and not alone", "--durations=10"],
        "tests with real sound": [*pytest, "-n2", "--dist=worksteal", "-m", "alone"],
    }
    # Arguments may pick tests that are all quick or all slow, and pytest calls finding none a failure.
    fine = (0, NO_TESTS) if set(arguments) - {"--quick"} else (0,)
    if failed := [name for name, command in quick.items() if not passes(name, command, fine)]:
        sys.exit(f"Failed: {', '.join(failed)}. The slow tests were not run.")
    if "--quick" in arguments or sys.platform != "linux":
        tell("The quick checks passed. The slow tests, which need Linux, were not run.")
    elif failed := [name for name, command in slow.items() if not passes(name, command, fine)]:
        sys.exit(f"Failed: {', '.join(failed)}.")
    else:
        tell("Every check passed.")
    return 0


def passes(name: str, command: Sequence[str], fine: Sequence[int]) -> bool:
    tell(f"\n== {name}")
    began = time.monotonic()
    passed = subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL) in fine
    tell(f"== {name}: {'passed' if passed else 'FAILED'} in {time.monotonic() - began:.0f} s")
    return passed


def install_python_packages(extras: list[str]) -> None:
    stamps, wanted = [VENV / f"{part}.stamp" for part in ("voicemind", *extras)], fingerprint(ROOT / "pyproject.toml")
    if run([PYTHON, "-c", "import tomllib"]).returncode:  # It is missing, its Python has gone, or it is before 3.11.
        with step("Making a Python environment in .venv"):
            must([sys.executable, "-m", "venv", "--clear", str(VENV)])
    if all(is_stamped(stamp, wanted) for stamp in stamps):
        return
    command, missing = VENV / "command.stamp", {}
    with step("Installing Python packages, which takes a minute or two"):
        if run([PYTHON, "-m", "pip", "--version"]).returncode:
            must([PYTHON, "-m", "ensurepip"])
        if "test" in extras:
            must([*PIP_INSTALL, "--editable", f"{ROOT}[{','.join(extras)}]"])
        else:
            missing = install_what_can_be_had(extras, again=is_stamped(command, wanted))
            # On Windows, Python may misread the .pth file of a path that is not ASCII, and not start.
            if not is_stamped(command, wanted) and (sys.platform != "win32" or str(ROOT).isascii()):
                must([*PIP_INSTALL, "--no-deps", "--editable", str(ROOT)])
        command.write_text(wanted)
    for name, complaint in missing.items():
        tell(f"Going on without {name}, and trying again at the next start. {complaint}")
    for stamp in () if missing else stamps:
        stamp.write_text(wanted)


def install_what_can_be_had(extras: list[str], *, again: bool) -> dict[str, str]:
    """Install all that the hub needs, and try what it can do without. Return pip's last word on each that is to come.

    A failure does not show whether there is no wheel or no network. So a package is given up only if its marker says
    that it has no wheel here. It is tried all the same, as one may have appeared.
    """
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = [line for line in project["dependencies"] if sys.platform == "linux" or not line.startswith("piper")]
    needed = [line for line in lines if ";" not in line]
    optional: dict[str, list[str]] = {}
    for line in lines + [line for extra in extras for line in project["optional-dependencies"][extra]]:
        optional.setdefault(re.split(r"[^\w-]", line)[0], []).append(line)
    optional = {name: its for name, its in optional.items() if set(its).isdisjoint(needed)}
    unmarked = {name: its[0].partition(";")[0] for name, its in optional.items()}
    # After the first time, a machine that is offline must not wait long for its game.
    install = [*PIP_INSTALL, *(["--retries=0", "--timeout=5"] if again else []), "--only-binary", ",".join(optional)]
    if not run([*install, *needed, *unmarked.values()]).returncode:
        return {}
    must([*install, *needed], "If a package has no wheel, use a 64-bit Python 3.12: python3.12 -m venv --clear .venv")
    failed = {name: tried for name in optional if (tried := run([*install, unmarked[name]])).returncode}
    return {
        name: tried.stdout.strip().rpartition("\n")[2]
        for name, tried in failed.items()
        if run([*install, *optional[name]]).returncode
    }


def install_node_tools() -> str:
    npm = shutil.which("npm") or sys.exit("The page's checks need Node.js 20 or later. Install it, and run this again.")
    stamp = ROOT / "node_modules" / "voicemind.stamp"
    wanted = fingerprint(ROOT / "package-lock.json")
    if not is_stamped(stamp, wanted):
        with step("Installing the page's tools"):
            must([npm, "ci", "--no-audit", "--no-fund", "--prefix", str(ROOT)])
        stamp.write_text(wanted)
    return npm


def fingerprint(file: Path) -> str:
    """It holds the file's place too, since an editable install does not survive a move."""
    return hashlib.sha256(bytes(file) + file.read_bytes()).hexdigest()


def is_stamped(stamp: Path, wanted: str) -> bool:
    return stamp.is_file() and stamp.read_text() == wanted


if __name__ == "__main__":
    try:
        sys.exit({"play": play, "test": test}[sys.argv[1]](sys.argv[2:]))
    except KeyboardInterrupt:
        sys.exit(130)
