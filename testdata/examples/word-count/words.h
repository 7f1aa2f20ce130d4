/* The number of words in `line`, which are separated by white space. */
int count_words(const char *line);
