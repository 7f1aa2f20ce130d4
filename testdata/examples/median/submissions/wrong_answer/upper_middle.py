# Takes the upper of the two middle values, where it should take their mean.
def median(values: list[int]) -> float:
    if not values:
        raise ValueError("no values")
    return sorted(values)[len(values) // 2]
