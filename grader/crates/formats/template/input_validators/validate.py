"""Reads an input, and exits with 42 if it keeps the statement's rules.

An argument, if a group gives one, is that group's greatest n.
"""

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
most = int(sys.argv[1]) if len(sys.argv) > 1 else 10000
require(1 <= count <= most, f"n must be from 1 to {most}")
require(len(numbers) == count, "the second line must have n numbers")
require(all(abs(x) <= 1000 for x in numbers), "a number is outside -1000 to 1000")
sys.exit(42)
