#!/usr/bin/env python3
"""Builds the fuzzer, seeds it from tests/data, and runs the targets side by side.

Usage: tests/fuzz/run.py [SECONDS [TARGET...]], in CPU seconds for each target. Corpora, logs and failing inputs are
left in tests/fuzz/work/.
"""

import hashlib
import itertools
import json
import math
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
DATA = ROOT / "tests/data"
OPTIONS = ["-max_len=4096", "-len_control=20", "-timeout=60", "-print_final_stats=1"]


def shell_seeds() -> Iterator[bytes]:
    for row in json.loads((DATA / "vectors/shell.json").read_text()):
        yield row["line"].encode()
    for path in ROOT.glob("tests/cli/shell_*.rs"):
        for literal in re.findall(rb'^ +\(?"(.*?)",', path.read_bytes(), re.MULTILINE):
            yield literal.replace(b"\\n", b"\n").replace(b'\\"', b'"')
    for path in DATA.glob("language/*.toml"):
        yield from re.findall(rb'"([^"\n]* [^"\n]*)"', path.read_bytes())
    yield from (
        b"ssh host 'cd /srv && docker exec -it db sh -c \"rm -r x\"'",
        b"export A=b; cd build || cd ..; echo {} >! f",
        b"a=(git reset); repeat 2 ${=a} $a[1]:h",
    )


def transcript_seeds() -> Iterator[bytes]:
    for path in DATA.glob("transcripts/**/*.jsonl"):
        lines = [line for line in path.read_bytes().splitlines() if re.search(rb'"type": ?"(user|assistant)"', line)]
        yield from (b"\n".join(pair) for pair in itertools.pairwise(lines))
    for line in (DATA / "consent/held_out.jsonl").read_text().splitlines()[:100]:
        yield json.dumps({"type": "user", "message": {"role": "user", "content": line}}).encode()


def client_seeds() -> Iterator[bytes]:
    for path in DATA.glob("clients/**/*.json*"):
        lines = path.read_bytes().splitlines()
        yield path.read_bytes()
        yield from (b"\n".join(pair) for pair in itertools.pairwise(lines))
    yield from (path.read_bytes() for path in DATA.glob("payloads/*.json"))


def template_seeds() -> Iterator[bytes]:
    for path in ROOT.glob("policies/*.toml"):
        yield from re.findall(rb'"([^"\n]*/[^"\n]*)"', path.read_bytes())
    yield from (path.read_bytes() for path in DATA.glob("payloads/PreToolUse.*"))
    yield from (b"90s", b'"\\ud83d\\ude80\\ud83d"')


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    "shell": shell_seeds,
    "transcript": transcript_seeds,
    "clients": client_seeds,
    "template": template_seeds,
    "graph": lambda: iter(()),
}


def fuzz(target: str, seconds: int) -> int:
    """Returns the number of failures. libFuzzer stops at each, so it is started again until the time is up."""
    work = HERE / "work" / target
    corpus = work / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in SEEDS[target]():
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    environment = {"FUZZ_TARGET": target} | ({"FUZZ_GRAPH_SEED": str(corpus / "seed")} if target == "graph" else {})
    failures, cpu = 0, 0.0
    with (work / "log").open("w") as log:
        while (left := math.ceil(seconds - cpu)) > 0:
            command: list[str | Path] = [
                ROOT / "target/debug/examples/capt-hook-fuzz",
                *OPTIONS,
                f"-max_total_time={left}",
                corpus,
            ]
            child = subprocess.Popen(command, cwd=work, env=environment, stderr=log)
            _, status, usage = os.wait4(child.pid, 0)
            cpu += usage.ru_utime + usage.ru_stime
            failures += status != 0
    runs = sum(map(int, re.findall(r"number_of_executed_units: (\d+)", (work / "log").read_text(errors="replace"))))
    print(f"{target}: {runs} executions, {cpu:.0f} CPU seconds, {failures} failures")
    return failures


def main() -> int:
    seconds = int(sys.argv[1]) if len(sys.argv) > 1 else 600
    targets = sys.argv[2:] or list(SEEDS)
    shutil.copy(ROOT / "Cargo.lock", HERE)
    build = ["cargo", "build", "--examples", "--target-dir", str(ROOT / "target")]
    subprocess.run(build, cwd=HERE, env=os.environ | {"RUSTC_WRAPPER": str(HERE / "instrument")}, check=True)
    os.nice(19)
    with ThreadPoolExecutor(len(targets)) as pool:
        return int(any(list(pool.map(lambda target: fuzz(target, seconds), targets))))


if __name__ == "__main__":
    sys.exit(main())
