"""Prints a benchmark's figures as Markdown."""

from collections.abc import Mapping, Sequence


def print_table(columns: Mapping[str, Mapping[str, str]]) -> None:
    print(f"\n| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(column[row] for column in columns.values())} |", flush=True)


def share(cases: Sequence[bool]) -> str:
    return f"{100 * sum(cases) / len(cases):.1f}% of {len(cases)}" if cases else "none tried"
