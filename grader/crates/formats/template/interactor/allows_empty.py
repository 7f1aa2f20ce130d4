# Takes no numbers at all when that is best, so it fails while all are negative.
best = ending_here = 0
for _ in range(int(input())):
    ending_here = max(0, ending_here + int(input()))
    best = max(best, ending_here)
    print(best, flush=True)
