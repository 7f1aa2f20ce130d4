name: Shift cipher
cases:
  - name: shifts by one
    args: [1]
    stdin: "hello\n"
    stdout: "ifmmp\n"
    sample: true
  - name: wraps around
    args: [3]
    stdin: "xyz, abc\n"
    stdout: "abc, def\n"
  - name: refuses a missing key
    exit: 1
    stderr: {contains: usage, ignore_case: true}
    points: 2
  - name: writes to a file
    args: [1, secret.txt]
    stdin: "a\n"
    output_files:
      secret.txt: "b\n"
  - name: undoes itself in a pipeline
    run: "{program} 13 < notes.txt | {program} 13"
    files: {notes.txt: "salto\n"}
    stdout: "salto\n"
