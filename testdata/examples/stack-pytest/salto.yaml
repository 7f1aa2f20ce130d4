name: A stack, tested with pytest
reference: model/
unit_tests:
  framework: pytest
  files: [test_stack.py]
  points: {"*push*": 2}
  visible: ["*push*"]
checks:
  - {name: builds on a list, forbid: [deque, LifoQueue], points: 2}
