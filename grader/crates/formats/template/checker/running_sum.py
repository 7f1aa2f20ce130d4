# Keeps the best sum that ends at the current number, and where it starts.
input()
numbers = list(map(int, input().split()))
best, stretch, ending_here, first = numbers[0], (1, 1), 0, 1
for position, number in enumerate(numbers, 1):
    if ending_here < 0:
        ending_here, first = 0, position
    ending_here += number
    if ending_here > best:
        best, stretch = ending_here, (first, position)
print(*stretch)
