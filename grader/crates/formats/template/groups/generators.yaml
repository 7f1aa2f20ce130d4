# The plan of data/. `salto gen` runs it, and takes each answer from this solution.
solution: /submissions/accepted/running_sum.py

data:
  sample:
    data:
      "1":
        in: |
          5
          2 -3 4 -1 2
  secret:
    # Each group scores all or nothing. Its arguments tell the validator its greatest n.
    data:
      small:
        test_group.yaml: {max_score: 40, input_validator_args: ["50"]}
        data:
          01-all-negative: random_list.py 20 -1000 -1 {seed}
          02-all-positive: random_list.py 20 1 1000 {seed}
          03-mixed:
            generate: random_list.py 50 -1000 1000 {seed}
            count: 3
      large:
        test_group.yaml: {max_score: 60}
        data:
          01-all-negative: random_list.py 10000 -1000 -1 {seed}
          02-mixed: random_list.py 10000 -1000 1000 {seed}
