# Prints its error on standard output.
import sys

try:
    print(open(sys.argv[1]).readline(), end="")
except OSError:
    print(f"cannot open {sys.argv[1]}")
    sys.exit(1)
