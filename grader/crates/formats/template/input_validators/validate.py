"""Reads an input, and exits with 42 if it keeps the statement's rules."""

import re
import sys


def require(condition: object, rule: str) -> None:
    if not condition:
        print(rule, file=sys.stderr)
        sys.exit(43)


text = sys.stdin.buffer.read().decode("latin-1")
integer = "(0|-?[1-9][0-9]{0,9})"
shape = f"{integer}\n{integer}( {integer})*\n"
require(re.fullmatch(shape, text), "expected a count, then a line of integers")
count, *numbers = map(int, text.split())
require(1 <= count <= 10000, "n must be from 1 to 10000")
require(len(numbers) == count, "the second line must have n numbers")
require(all(abs(x) <= 1000 for x in numbers), "a number is outside -1000 to 1000")
sys.exit(42)
