#!/usr/bin/env python3
"""Prints the tables of docs/speed.md. It times `target/release/minmaxer`, or the program that $MINMAXER names.

`peers` needs rustc, and installs didppy and OpenSpiel under target/.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from timing import MINMAXER, ROOT, Timed, timed

PEERS = ROOT / "benchmarks" / "peers"
BUILT = ROOT / "target" / "peers"
PYTHON = BUILT / "bin" / "python"
COMMANDS = [
    "solve colony.game --threads 1",
    "solve colony.game",
    "solve colony.game --set may_switch=true",
    "solve zealots.game",
    "solve colony.xlsx",
    "solve taxes.xlsx",
    "solve pig.game",
    "solve connect_four.game --set width=5 --set height=4",
    "solve yahtzee.game",
    "odds risk.game --set attacking=30 --set defending=30",
    "playtest black_hole.game --games 100000",
    "playtest black_hole.game --games 1000000",
    "playtest black_hole.game --games 1000000 --threads 1",
    "playtest connect_four.game --games 10000000",
    "sweep colony.game Project.cloning_center.cost=34..60 --watch order",
    "check city_blueprints",
    "tiles check city_networks/networks.tiles",
]
# Past this, one run is enough.
LONG_SECONDS = 10


def ask(command: str) -> tuple[Timed, dict[str, Any]]:
    """In a fresh copy of the examples, so that no journal is resumed."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".minmaxer"))
        run = timed(MINMAXER, *command.split(), "--json", folder=Path(folder))
    require(run.status == 0, f"`minmaxer {command}` failed")
    return run, json.loads(run.printed)


def commands(rounds: int) -> Iterator[str]:
    yield "| `minmaxer ...` | answer | seconds | processor seconds | peak MB |\n|---|---|--:|--:|--:|"
    for command in COMMANDS:
        first, answer = ask(command)
        runs = [first] + [ask(command)[0] for _ in range(rounds - 1 if first.seconds < LONG_SECONDS else 0)]
        run = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
        score = answer.get("score")
        told = answer.get("status", "") + (f" {score:.7g}" if isinstance(score, int | float) else "")
        yield f"| `{command}` | {told} | {run.seconds:.2f} | {run.processor_seconds:.2f} | {run.megabytes:.0f} |"


def colony() -> tuple[float, float]:
    (ours, answer), theirs = ask("solve colony.game --threads 1"), timed(PYTHON, PEERS / "colony.py")
    require(theirs.printed.split() == [str(answer["score"]), answer["status"]], "the colony's answers differ")
    return ours.processor_seconds, theirs.processor_seconds


def black_hole() -> tuple[float, float]:
    games = 1_000_000
    ours, answer = ask(f"playtest black_hole.game --games {games} --threads 1")
    theirs = timed(BUILT / "black_hole", games)
    for name, (mean, _) in json.loads(theirs.printed).items():
        own = answer["measures"][name]
        require(abs(own["mean"] - mean) <= 6 * own["stderr"], f"the Black Hole's `{name}` differs")
    return ours.processor_seconds, theirs.processor_seconds


def playouts(game: str, games: int) -> Callable[[], tuple[float, float]]:
    def race() -> tuple[float, float]:
        ours, _ = ask(f"playtest {game}.game --games {games} --threads 1")
        return ours.processor_seconds, games / float(timed(PYTHON, PEERS / "openspiel.py", game).printed)

    return race


def peers(rounds: int) -> Iterator[str]:
    subprocess.run([sys.executable, "-m", "venv", BUILT], check=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "didppy==0.11.1", "open_spiel==2.0.2"], check=True)
    flags = ["--edition=2024", "-Copt-level=3", "-Cpanic=abort", "-Ctarget-cpu=native", "-Ccodegen-units=1"]
    subprocess.run(["rustc", *flags, PEERS / "black_hole.rs", "-o", BUILT / "black_hole"], check=True)
    yield "| work | peer | Minmaxer's seconds | the peer's | times as fast |\n|---|---|--:|--:|--:|"
    for work, peer, race in [
        ("Proving the colony's best plan", "didppy 0.11", colony),
        ("1,000,000 games of the Black Hole", "Rust written for that one game", black_hole),
        ("5,000,000 games of tic-tac-toe", "OpenSpiel 2.0's C++", playouts("tic_tac_toe", 5_000_000)),
        ("1,000,000 games of Connect Four", "OpenSpiel", playouts("connect_four", 1_000_000)),
        ("1,000,000 games of Pig", "OpenSpiel", playouts("pig", 1_000_000)),
    ]:
        races = [race() for _ in range(rounds)]
        ours, theirs = (statistics.median(side) for side in zip(*races, strict=True))
        ratios = sorted(theirs / ours for ours, theirs in races)
        ratio = f"{statistics.median(ratios):.3g} ({ratios[0]:.3g} to {ratios[-1]:.3g})"
        yield f"| {work} | {peer} | {ours:.2f} | {theirs:.2f} | {ratio} |"


def require(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(complaint)


def main() -> None:
    tables = {"peers": peers, "commands": commands}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=tables, help="only this one")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median of so many (default: 3)")
    options = parser.parse_args()
    require(MINMAXER.exists(), f"There is no {MINMAXER}. Run `cargo build --release`, or set MINMAXER.")
    for name in [options.table] if options.table else tables:
        for line in tables[name](options.rounds):
            print(line, flush=True)
        print()


if __name__ == "__main__":
    main()
