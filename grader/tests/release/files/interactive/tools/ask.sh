#!/bin/sh
cat "$1"
read sum
[ "$sum" = "$(cat "$2")" ] && exit 42
exit 43
