time_limit: 2  # CPU seconds per case
reference: submissions/accepted/running_sum.py

# The statement's Input and Constraints. They validate every case, and `salto gen` makes cases from them.
input: |
  n
  a[n]
constraints: |
  1 <= n <= 10000
  -1000 <= a <= 1000
