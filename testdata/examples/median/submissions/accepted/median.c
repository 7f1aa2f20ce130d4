#include <assert.h>
#include <stdlib.h>

static int compare(const void *left, const void *right) {
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

double median(int *values, int length) {
    assert(length > 0);
    qsort(values, length, sizeof *values, compare);
    return ((double)values[(length - 1) / 2] + values[length / 2]) / 2;
}
