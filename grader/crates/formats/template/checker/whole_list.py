# Always takes the whole list, so it fails when a negative number stands at one end.
print(1, input())
