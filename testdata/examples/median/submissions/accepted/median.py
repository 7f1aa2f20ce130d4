def median(values: list[int]) -> float:
    if not values:
        raise ValueError("no values")
    ordered = sorted(values)
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
