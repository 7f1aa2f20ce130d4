#include <stdio.h>

#include "words.h"

int main(void) {
    char line[1000];
    while (fgets(line, sizeof line, stdin)) printf("%d\n", count_words(line));
    return 0;
}
