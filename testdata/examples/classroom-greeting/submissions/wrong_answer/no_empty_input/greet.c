/* Greets an empty name when there is no input. */
#include <stdio.h>

int main(void) {
    char name[81] = "";
    if (scanf("%80s", name) == 0) return 1;
    printf("Hello, %s!\n", name);
}
