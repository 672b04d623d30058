"""The work behind scripts/play and scripts/test, the same on every platform. It needs only the standard library.

What is installed is stamped, so a second run starts at once and needs no network. All that it prints goes to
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

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = str(TOOLS / "python")
PIP_INSTALL = (PYTHON, "-m", "pip", "install", "--prefer-binary")
# A file's tests share its hub or model. Files keep their order, so that no page waits for a recogniser's CPU.
IN_PARALLEL = ["--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"]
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
    """Piper is GPL, so it is installed only for someone who names one of its voices."""
    values = (argument.removeprefix("--voice=") for argument in arguments)
    return any(value == "piper" or value.startswith("piper-") or value.endswith(".onnx") for value in values)


def test(arguments: list[str]) -> int:
    if cure := system_packages.provide(system_packages.TO_TEST):
        sys.exit(cure)
    install_python_packages(["piper", "test"])
    npm = install_node_tools()
    pytest = [PYTHON, "-m", "pytest", *(argument for argument in arguments if argument != "--quick")]
    quick = {
        "ruff check": [PYTHON, "-m", "ruff", "check"],
        "ruff format": [PYTHON, "-m", "ruff", "format", "--check"],
        "mypy": [PYTHON, "-m", "mypy"],
        "layers": [str(TOOLS / "lint-imports")],
        "page checks": [npm, "run", "check"],
        "quick tests": [*pytest, *IN_PARALLEL, "-m", "not slow"],
    }
    slow = {
        "slow tests": [*pytest, *IN_PARALLEL, "-m", "slow and not alone", "--durations=10"],
        "tests with real sound": [*pytest, "-m", "alone"],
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
    stamps = [VENV / f"{part}.stamp" for part in ("voicemind", *extras)]
    wanted = fingerprint(ROOT / "pyproject.toml")
    if not succeeds([PYTHON, "-c", "import tomllib"]):  # It is missing, its Python has gone, or it is before 3.11.
        must([sys.executable, "-m", "venv", "--clear", str(VENV)], "make a Python environment")
    if all(is_stamped(stamp, wanted) for stamp in stamps):
        return
    if not succeeds([PYTHON, "-m", "pip", "--version"]):
        must([PYTHON, "-m", "ensurepip"], "add pip to the Python environment")
    tell("Installing Python packages into .venv. This happens once.")
    if "test" in extras:
        must([*PIP_INSTALL, "--editable", f".[{','.join(extras)}]"], "install the Python packages")
    else:
        install_what_has_a_wheel(extras)
        if sys.platform != "win32" or str(ROOT).isascii():  # Or else Python may misread the .pth file, and not start.
            must([*PIP_INSTALL, "--no-deps", "--editable", "."], "install the voicemind command")
    for stamp in stamps:
        stamp.write_text(wanted)


def install_what_has_a_wheel(extras: list[str]) -> None:
    """Install all that the hub needs, and as much as can be had of what it can do without.

    The latter have markers, which are dropped here: only pip sees a 32-bit Python on a 64-bit kernel, or a new wheel.
    """
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = [line for line in project["dependencies"] if ";" not in line]
    others = [line for line in project["dependencies"] if ";" in line]
    others += [line for extra in extras for line in project["optional-dependencies"][extra]]
    optional = {re.split(r"[^\w-]", line)[0]: line.partition(";")[0] for line in others}
    install = [*PIP_INSTALL, "--only-binary", ",".join(optional)]
    if runs([*install, *needed, *optional.values()]):
        return
    tell("Not all of them could be installed together. Installing what can be had.")
    if not runs([*install, *needed]):
        sys.exit(
            "Could not install the Python packages: the cause is above. Mend that, and run this again.\n"
            "If one has no wheel for this Python, use a 64-bit Python 3.12: python3.12 -m venv --clear .venv"
        )
    if missing := [name for name, requirement in optional.items() if not runs([*install, requirement])]:
        tell(
            f"Going on without {', '.join(missing)}, for which pip found no wheel that suits this system and Python. "
            "Phones and typing work, and `doctor` says what does not and how to mend it."
        )


def install_node_tools() -> str:
    npm = shutil.which("npm") or sys.exit("The page's checks need Node.js 20 or later. Install it, and run this again.")
    stamp = ROOT / "node_modules" / "voicemind.stamp"
    wanted = fingerprint(ROOT / "package-lock.json")
    if not is_stamped(stamp, wanted):
        must([npm, "ci", "--no-audit", "--no-fund"], "install the page's tools")
        stamp.write_text(wanted)
    return npm


def fingerprint(file: Path) -> str:
    """It holds the file's place too, since an editable install does not survive a move."""
    return hashlib.sha256(bytes(file) + file.read_bytes()).hexdigest()


def is_stamped(stamp: Path, wanted: str) -> bool:
    return stamp.is_file() and stamp.read_text() == wanted


def succeeds(command: Sequence[str]) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def runs(command: Sequence[str]) -> bool:
    """Run the command with its output shown, and return whether it succeeded."""
    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def must(command: Sequence[str], purpose: str) -> None:
    if not runs(command):
        sys.exit(f"Could not {purpose}: the cause is above. Mend that, and run this again.")


def tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit({"play": play, "test": test}[sys.argv[1]](sys.argv[2:]))
    except KeyboardInterrupt:
        sys.exit(130)
