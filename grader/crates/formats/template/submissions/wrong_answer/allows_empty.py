# Takes no numbers at all when that is best, so it fails when all are negative.
input()
best = ending_here = 0
for number in map(int, input().split()):
    ending_here = max(0, ending_here + number)
    best = max(best, ending_here)
print(best)
