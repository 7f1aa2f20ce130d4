"""Reads a submission's output, and exits with 42 to accept it or 43 to reject it.

Any other ending is a judge error. The arguments are the input, the answer and a folder for messages.
"""

import sys
from pathlib import Path
from typing import NoReturn

input_file, answer_file, feedback = map(Path, sys.argv[1:4])
count, *numbers = map(int, input_file.read_text().split())


def reject(reason: str) -> NoReturn:
    (feedback / "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


def sum_of_stretch(text: bytes) -> int:
    try:
        first, last = map(int, text.split())
    except ValueError:
        reject("expected two positions")
    if not 1 <= first <= last <= count:
        reject(f"{first} to {last} is not a stretch of the list")
    return sum(numbers[first - 1 : last])


best = sum_of_stretch(answer_file.read_bytes())
found = sum_of_stretch(sys.stdin.buffer.read())
if found < best:
    reject(f"that stretch sums to {found}, but {best} is possible")
if found > best:
    sys.exit("the submission does better than the stored answer")
sys.exit(42)
