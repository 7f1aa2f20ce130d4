"""Talks to a submission, and exits with 42 to accept it or 43 to reject it.

What this prints is the submission's input, and what it reads is the submission's output. Any other
ending is a judge error. The arguments are the input, the answer and a folder for messages.
"""

import os
import sys
from pathlib import Path
from typing import NoReturn

input_file, _, feedback = map(Path, sys.argv[1:4])
count, *numbers = map(int, input_file.read_text().split())


def reject(reason: str) -> NoReturn:
    (feedback / "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


def send(number: int) -> None:
    try:
        os.write(sys.stdout.fileno(), b"%d\n" % number)
    except BrokenPipeError:
        reject("the submission stopped reading")


send(count)
best, ending_here = numbers[0], 0
for position, number in enumerate(numbers, 1):
    ending_here = max(number, ending_here + number)
    best = max(best, ending_here)
    send(number)
    if sys.stdin.buffer.readline(100).split() != [b"%d" % best]:
        reject(f"after number {position} the largest sum is {best}")
if sys.stdin.buffer.read(100).strip():
    reject("there is output after the last sum")
sys.exit(42)
