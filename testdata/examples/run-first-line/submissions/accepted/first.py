import sys

try:
    print(open(sys.argv[1]).readline(), end="")
except OSError:
    sys.exit(f"cannot open {sys.argv[1]}")
