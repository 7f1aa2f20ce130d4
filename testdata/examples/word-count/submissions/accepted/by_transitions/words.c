#include <ctype.h>

#include "words.h"

int count_words(const char *line) {
    int count = 0, in_word = 0;
    for (; *line; line++) {
        int is_letter = !isspace((unsigned char)*line);
        count += is_letter && !in_word;
        in_word = is_letter;
    }
    return count;
}
