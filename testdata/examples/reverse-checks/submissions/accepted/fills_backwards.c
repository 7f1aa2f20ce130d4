// Stores the numbers in the order in which it prints them.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int count = 0;
    scanf("%d", &count);
    int *numbers = malloc(count * sizeof *numbers);
    for (int i = 0; i < count; i++) scanf("%d", &numbers[count - 1 - i]);
    for (int i = 0; i < count; i++) printf("%d ", numbers[i]);
    free(numbers);
}
