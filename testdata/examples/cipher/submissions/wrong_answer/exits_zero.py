# Prints the usage, but exits with status 0.
import sys

if len(sys.argv) < 2:
    print("Usage: cipher KEY [FILE]", file=sys.stderr)
    sys.exit()
key = int(sys.argv[1])
out = open(sys.argv[2], "w") if len(sys.argv) > 2 else sys.stdout
for c in sys.stdin.read():
    out.write(chr((ord(c) - 97 + key) % 26 + 97) if c.islower() else c)
out.close()
