interactor: {program: tools/ask.sh, convention: icpc}
