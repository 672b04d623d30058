"""Trains the detector, Whisper's adapter with the phoneme head, and the reader, and fits the thresholds.

DATA is a folder of speech, rooms and noise, as training/README.md describes. Each finished piece of work is kept in the
work folder, so the same command goes on where it was stopped.
"""

import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click
import msgspec

from training import corpus, dictation, examples, lessons, lexicon, scenes, steps, thresholds, voices
from training.corpus import Split
from training.pieces import Sources
from training.prompts import phrasebook, prompts
from voicemind.cli import options
from voicemind.errors import Problem
from voicemind.hearing.models import WHISPERS
from voicemind.language.understanding.model import ENCODER
from voicemind.trained import EAR

_SHARD = 1000


@dataclass(frozen=True)
class Amounts:
    voices: dict[Split, tuple[str, ...]]
    prompts: int  # For each synthetic voice, as is the next.
    sentences: int
    scenes: int
    detector_passes: int
    examples: int
    ear_passes: int  # Of 10,000 examples each.
    lessons: int
    reader_passes: int
    trials: int


SIZES = {
    "full": Amounts(voices.VOICES_OF, 1200, 3000, 10_000, 20, 160_000, 16, 280_000, 4, 5000),
    "small": Amounts(voices.VOICES_OF, 1200, 400, 2000, 10, 20_000, 2, 30_000, 5, 2000),
    "tiny": Amounts(dict.fromkeys(voices.VOICES_OF, ("espeak",)), 20, 5, 16, 2, 30, 2, 60, 1, 20),
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), default=".training", show_default=True)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=EAR, help="The default is models/ear.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--encoder", type=click.Choice(list(WHISPERS)), default="whisper-base.en", show_default=True)
@click.option(
    "--size", type=click.Choice(list(SIZES)), default="full", show_default=True, help="tiny only tries the code."
)
@options.models
def main(data: Path, work: Path, out: Path, seed: int, encoder: str, size: str, models: Path) -> None:
    if not (data / "manifest.tsv").is_file():
        raise click.UsageError(f"{data} has no manifest.tsv. See training/README.md for what it must hold.")
    try:
        ear = _train(data, work / f"{size}-{seed}", seed, WHISPERS[encoder].obtain(models), SIZES[size], models)
    except Problem as problem:
        raise click.ClickException(str(problem)) from problem
    shutil.copytree(ear, out, dirs_exist_ok=True)
    print(f"The model is in {out}.")


def _train(data: Path, work: Path, seed: int, encoder: Path, amounts: Amounts, models: Path) -> Path:
    from training import fitting, networks  # Here, so that the processes that make examples do not load PyTorch.

    def sources(split: Split) -> Sources:
        names, script = amounts.voices[split], partial(dictation.sentences, split)
        synthetic = voices.spoken(work / "synthetic", models, seed, names, amounts.prompts, prompts)
        synthetic += voices.spoken(work / "sentences", models, seed, names, amounts.sentences, script)
        return Sources(data, split, tuple(corpus.aligned(data, work, split)), tuple(synthetic))

    def shards(folder: Path, count: int, make: partial[Any]) -> list[Path]:
        sizes = enumerate(range(count, 0, -_SHARD))
        jobs = {folder / f"{shard}.pickle": partial(make, seed, shard, min(left, _SHARD)) for shard, left in sizes}
        return steps.make(f"Making {folder.name}", jobs)

    def made(folder: Path, count: int, make: partial[Any]) -> list[Any]:
        return [one for file in shards(folder, count, make) for one in steps.load(file)]

    training, tuning = sources(Split.TRAINING), sources(Split.TUNING)
    own = work / encoder.name
    (ear := own / "ear").mkdir(parents=True, exist_ok=True)
    lexicon.write_dictionary(ear, sorted({word for text in phrasebook().phrases for word in text.lower().split()}))
    if not (detector := ear / "detector.safetensors").exists():
        table = made(work / "scenes", amounts.scenes, partial(scenes.scenes, training))
        networks.export(fitting.fit_detector(table, work / "detector.pickle", seed, amounts.detector_passes), detector)
    if not (ear / "head.safetensors").exists():
        heard = shards(own / "examples", amounts.examples, partial(examples.examples, training, encoder))
        for name, network in fitting.fit_ear(heard, encoder, own / "ear.pickle", seed, amounts.ear_passes).items():
            networks.export(network, ear / f"{name}.safetensors")
    if not (reader := ear / "reader.safetensors").exists():
        known = lessons.lexicon(sentence_encoder := ENCODER.obtain(models))
        taught, unseen = (
            made(work / f"{split}-lessons", count, partial(lessons.lessons, data, split, sentence_encoder, known))
            for split, count in ((Split.TRAINING, amounts.lessons), (Split.TUNING, amounts.trials))
        )
        (ear / "reader.json").write_bytes(msgspec.json.encode(known) + b"\n")
        networks.export(
            fitting.fit_reader(taught, unseen, known, work / "reader.pickle", seed, amounts.reader_passes), reader
        )
    trials = made(own / "trials", amounts.trials, partial(thresholds.trials, tuning, encoder, ear))
    (ear / "thresholds.json").write_bytes(msgspec.json.format(msgspec.json.encode(thresholds.fit(trials))) + b"\n")
    return ear


if __name__ == "__main__":
    main()
