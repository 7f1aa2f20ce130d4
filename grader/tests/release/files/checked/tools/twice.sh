#!/bin/sh
# Asks for a second pass, and accepts its sum.
read a b <"$1"
read sum
[ "$sum" = $((a + b)) ] || exit 43
[ "$a" = 40 ] || echo "40 2" >"$3/nextpass.in"
exit 42
