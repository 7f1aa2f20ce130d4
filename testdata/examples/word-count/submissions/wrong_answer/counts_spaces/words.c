/* Takes every space for the start of another word. */
#include "words.h"

int count_words(const char *line) {
    int count = 1;
    for (; *line; line++) count += *line == ' ';
    return count;
}
