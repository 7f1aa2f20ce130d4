# Keeps the best sum that ends at the current number.
best, ending_here = -1000, 0
for _ in range(int(input())):
    number = int(input())
    ending_here = max(number, ending_here + number)
    best = max(best, ending_here)
    print(best, flush=True)
