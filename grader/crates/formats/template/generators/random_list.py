"""Prints a case of COUNT numbers from LOW to HIGH: random_list.py COUNT LOW HIGH SEED."""

import random
import sys

count, low, high, seed = map(int, sys.argv[1:])
# All chance comes from the seed, so the same command always gives the same case.
chance = random.Random(seed)
print(count)
print(*(chance.randint(low, high) for _ in range(count)))
