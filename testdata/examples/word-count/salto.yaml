name: Word count
build:
  files: [Makefile, main.c, words.h]
  command: make
  program: ./count
cases:
  - name: counts the words of a line
    stdin: "one two three\n"
    stdout: "3\n"
    sample: true
  - name: ignores extra spaces
    stdin: "  one   two \n"
    stdout: "2\n"
