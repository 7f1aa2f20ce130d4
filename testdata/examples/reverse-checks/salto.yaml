name: Print the numbers backwards
reference: model.c
cases:
  - {name: three numbers, stdin: "3\n1 2 3\n", stdout: "3 2 1\n", sample: true}
  - {name: one number, stdin: "1\n7\n", stdout: "7\n"}
checks:
  - {name: no memory errors or leaks, memory: clean, points: 2}
  - {name: allocates what it needs, require: [malloc]}
  - {name: no goto, forbid: [goto]}
  - {name: no tabs, run: "! grep -Hn \"$(printf '\\t')\" {sources}"}
