#include <algorithm>
#include <stdexcept>
#include <vector>

double median(std::vector<int> values) {
    if (values.empty()) throw std::invalid_argument("no values");
    std::sort(values.begin(), values.end());
    return (double(values[(values.size() - 1) / 2]) + values[values.size() / 2]) / 2;
}
