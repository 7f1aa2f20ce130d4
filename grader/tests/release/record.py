"""Records what a release does, for replay.rs to check: python3 record.py FOLDER_OF_ITS_BINARIES

Run it only with released binaries. Each command runs in a fresh copy of files/.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
BINARIES = Path(sys.argv[1]).resolve()

# Fields that hold a measurement or a sentence. Only their type is recorded.
TYPE_ONLY = {
    "cpu_ms", "wall_ms", "memory_kib", "elapsed_ms", "runs", "inputs_made", "inputs_refused",
    "cases_tried", "original_bytes", "origin", "sandbox", "message", "cause", "hint", "fault",
    "error", "compiler_log", "reason", "notes", "warnings",
}  # fmt: skip
# Lists that may grow or change their order.
OPEN_LISTS = {"checks"}
# A valid value for each kind of argument that "1" is not valid for.
VALUES = {
    "MODE": ["tokens", "lines", "exact", "any-order", "prompts", "lines float=1e-6",
             "tokens absolute=1 relative=1 exact-integers ignore-case same-spacing"],
    "--convention": ["icpc", "testlib", "cms", "jutge", "exit-status"],
    "--format": ["legacy", "2025-09"],
    "--encoding": ["utf-8", "cp949"],
    "TIME": ["2026-01-31"],
    "URL": ["nats://127.0.0.1:4222"],
}  # fmt: skip


def shape(value: Any) -> Any:
    """The fields and types of `value`, without its content."""
    if isinstance(value, dict):
        return {key: shape(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return {"<each>": shape(value[0])} if value else "<array>"
    return {bool: "<boolean>", int: "<number>", float: "<number>", str: "<string>"}.get(type(value), "<any>")


def pattern(value: Any, key: str = "") -> Any:
    """`value`, without what may differ between two runs."""
    if key in TYPE_ONLY:
        return shape(value)
    if isinstance(value, dict):
        return {key: pattern(inner, key) for key, inner in value.items() if key != "rerun"}
    if isinstance(value, list):
        items = [pattern(inner) for inner in value]
        return {"<includes>": items} if key in OPEN_LISTS else items
    return value


def run(line: str, *, stdin: str = "", stdout: bool = False, to_pattern: Any = pattern,
        exists: str = "", files: str = "") -> dict[str, Any]:  # fmt: skip
    program, *args = shlex.split(line)
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(HERE / "files", Path(scratch) / "files")
        env = os.environ | {"SALTO_CACHE_DIR": f"{scratch}/store", "XDG_CONFIG_HOME": scratch}
        done = subprocess.run([BINARIES / program, *args], cwd=folder, env=env, input=stdin,
                              capture_output=True, text=True, check=False)  # fmt: skip
        record: dict[str, Any] = {"args": args, "status": done.returncode}
        if stdin:
            record["stdin"] = stdin
        if stdout:
            record["stdout"] = done.stdout
        elif "--json" in args and "--help" not in args and done.stdout:
            record["json"] = to_pattern(json.loads(done.stdout))
        for name in exists.split():
            assert (folder / name).exists(), name
            record.setdefault("files", {})[name] = "<any>"
        for name in files.split():
            text = (folder / name).read_bytes().decode()
            content = to_pattern(json.loads(text)) if name.endswith(".json") else text
            record.setdefault("files", {})[name] = content
    print(done.returncode, line[:100])
    return record


def flags(command: str) -> list[dict[str, Any]]:
    """Commands that give every flag every value, and end in --help so that nothing runs."""
    text = run(f"{command} -h", stdout=True)["stdout"]
    choices = []
    for entry in re.split(r"\n(?= {2,6}-)", text.split("\nExample")[0])[1:]:
        found = re.match(r" +(?:(-\w), )?(--[\w-]+)(?: <(\w+)>)?", entry)
        if not found or found[2] in ("--help", "--version"):
            continue
        short, long, kind = found.groups()
        listed = re.search(r"\[possible\s+values:\s+([^]]+)]", entry)
        values = re.split(r",\s+", listed[1]) if listed else VALUES.get(long) or VALUES.get(kind, ["1"])
        names = [long, short] if short else [long]
        choices.append([[name, value] if kind else [name] for name in names for value in values])
    rounds = range(max(map(len, choices), default=1))
    lines = [[word for choice in choices for word in choice[at % len(choice)]] for at in rounds]
    records = [run(f"{command} {shlex.join(line)} --help") for line in lines]
    assert all(record["status"] == 0 for record in records), command
    return records


def basics(program: str) -> list[dict[str, Any]]:
    return [run(f"{program} {flag}") for flag in ("--version", "-V", "-h", "--no-such-flag")]


def doctor(report: Any) -> Any:
    """What does not depend on the machine."""
    return shape(report) | {
        "format": report["format"],
        "warnings": "<array>",
        "tiers": {"<includes>": [{"name": tier["name"], "available": "<boolean>", "reason": "<any>", "cure": "<any>"}
                                 for tier in report["tiers"]]},
        "protections": {"<includes>": [shape(one) | {"name": one["name"]} for one in report["protections"]]},
        "languages": {"<includes>": [shape(one) | {"id": one["id"], "version": "<any>", "cure": "<any>"}
                                     for one in report["languages"]]},
    }  # fmt: skip


def hardening(report: Any) -> Any:
    """Which mutants are made may change, and their fields depend on their status."""
    fields = {key: shape(report["mutants"][0][key]) for key in ("source", "language", "kind", "diff", "status")}
    return shape(report) | {"mutants": {"<each>": fields}}


COMMANDS = "judge grade gen verify new export stress harden show doctor worker completions man"
PROBLEMS = ["knight", "whirlpool", "robot", "monocycle"]
GRADE = "salto grade plain --submissions class --roster worksheet.csv"
SAMPLES = {name: json.loads(run(f"salto show {name} --json", stdout=True)["stdout"])["samples"][0]["input"]
           for name in PROBLEMS}  # fmt: skip
FAMILIES = [(name, family) for name in PROBLEMS
            for family in re.findall(r"\n\n  ([\w-]+): ", run(f"salto-generators {name}", stdout=True)["stdout"])]  # fmt: skip

RECORDS = {
    "flags": [
        *basics("salto"),
        *[record for command in COMMANDS.split() for record in flags(f"salto {command}")],
        *[run(f"salto completions {shell}") for shell in ("bash", "elvish", "fish", "powershell", "zsh")],
        run("salto man judge"),
        run("salto doctor --json", to_pattern=doctor),
        run("salto worker"),
    ],
    "judging": [
        run("salto judge plain programs/right.sh programs/right.py --json"),
        run("salto judge plain programs/unsigned.sh programs/crash.sh programs/broken.py --json --all"),
        run("salto judge interactive programs/right.sh programs/unsigned.sh --json --reveal none"),
        run("salto judge checked programs/right.py programs/right.sh --json"),
        run("salto judge checked programs/hog.py --memory-limit 64 --json --reveal none"),
        run("salto judge plain programs/flood.sh --json --reveal none"),
        run("salto judge interactive programs/sleep.sh --time-limit 0.1 --json --reveal none"),
        run("salto judge plain programs/spaced.sh --compare exact --json"),
        run("salto judge plain programs/sum.awk --languages languages.yaml --json"),
        run("salto judge plain programs/right.sh --checker programs/broken_checker.sh --convention exit-status --json"),
        run("salto judge plain programs/unsigned.sh --gradescope out.json", files="out.json",
            to_pattern=lambda report: shape(report) | {"score": report["score"]}),
        run("salto judge plain programs/missing.sh"),
        run("salto judge missing programs/right.sh"),
        run(f"{GRADE} --out marks --json", files="marks/results.json marks/roster.csv",
            exists="marks/index.html marks/grades.csv marks/feedback.zip marks/feedback/Student-One_101.html "
                   "marks/students/Student-One_101.html marks/sources/plain/info.csv"),
        run(f"{GRADE} --out fresh --roster-max 10 --roster-column Grade --roster-id 1", files="fresh/roster.csv"),
        run(f"{GRADE} --out worksheet.csv"),
    ],
    "authoring": [
        run("salto show plain --json"),
        run("salto show package --json"),
        run("salto new fresh --json", exists="fresh/problem.yaml",
            to_pattern=lambda report: pattern(report) | {"cases": "<number>"}),
        run("salto new package"),
        run("salto gen package --check --json"),
        run("salto gen package --seed 5 --json", files="package/data/secret/04-mixed-1.in"),
        run("salto gen package --seed 5 --check"),
        run("salto verify package --json --junit out.xml", exists="out.xml"),
        run("salto verify plain --reference programs/unsigned.sh --json"),
        run("salto verify missing --json"),
        run("salto export package --format legacy --out out.zip --json", exists="out.zip"),
        run("salto export package --out out --json", exists="out/problem.yaml", files="out/data/sample/1.ans"),
        run("salto stress plain programs/unsigned.sh --out out --json", to_pattern=shape,
            exists="out/smallest.in out/smallest.ans"),
        run("salto harden package --mutants 2 --measure-only --json", to_pattern=hardening),
    ],
    "solver": [
        *basics("salto-solver"),
        *[run(f"salto-solver {name} {flag}", stdin=SAMPLES[name], stdout=True)
          for name in PROBLEMS for flag in ("", "--oracle")],
        run("salto-solver knight", stdin="illegal\n", stdout=True),
    ],
    "generators": [
        *basics("salto-generators"),
        *flags("salto-generators"),
        *[run(f"salto-generators {name} --validate", stdin=SAMPLES[name], stdout=True) for name in PROBLEMS],
        *[run(f"salto-generators {name} {family} seed=1") for name, family in FAMILIES],
        run("salto-generators knight corridor rows=30 columns=60 seed=7", stdout=True),
        run("salto-generators knight random rows=4 columns=4 --count 2 --out out", files="out/random-2.in"),
        run("salto-generators knight --validate --group TestA", stdin="1 2\nCX\n"),
        run("salto-generators knight no-such-family"),
    ],
}  # fmt: skip

for name, records in RECORDS.items():
    lines = ",\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    (HERE / f"{name}.json").write_text(f"[\n{lines}\n]\n")
