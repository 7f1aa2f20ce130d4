#include <stdio.h>

int main(void) {
    char name[81];
    if (scanf("%80s", name) == 1) printf("Hello, %s!\n", name);
    else puts("Hello!");
}
