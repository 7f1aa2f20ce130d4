name: Median
function: "median(values: list[int]) -> float"
reference: submissions/accepted/median.py
cases:
  - call: median([3, 1, 2])
    returns: 2.0
    sample: true
  - call: median([4, 1])
    returns: 2.5
  - name: does not overflow
    call: median([2000000000, 2000000002])
    returns: 2000000001.0
  - name: refuses an empty list
    call: median([])
    raises: ValueError
