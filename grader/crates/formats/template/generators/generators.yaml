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
    # Name a case for its shape, so that a failure explains itself.
    data:
      01-one-number:
        in: |
          1
          7
      # A generator in this folder, and its arguments. {seed} follows from the command's text.
      02-all-negative: random_list.py 20 -1000 -1 {seed}
      03-all-positive: random_list.py 20 1 1000 {seed}
      04-mixed:
        generate: random_list.py 50 -1000 1000 {seed}
        count: 3
      05-longest: random_list.py 10000 -1000 1000 {seed}
