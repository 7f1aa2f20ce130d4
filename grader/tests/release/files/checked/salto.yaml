checker: {program: tools/twice.sh, convention: icpc}
passes: 2
languages: [python3]
raw: true
