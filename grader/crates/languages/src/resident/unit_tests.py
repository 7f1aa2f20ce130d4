# Follows the driver of Python's unit tests, in place of its last line, and `forking.py`. This process
# imports the framework that its argument names, and never reads a file of a submission. A request's
# arguments are the submission's source files, and then the driver's own command line.
# ruff: noqa: F821
import os
import sys


def wait_for_submission() -> None:
    del sys.path[0]
    if sys.argv[1] == "pytest":
        __import__("pytest")
    known = set(sys.modules)
    __import__("resource")  # `os.wait4` would import it later.
    sources, *sys.argv = fork_for_each_request(os.getcwd(), sys.executable)  # type: ignore[name-defined]
    # A fresh process would not have imported these, so it would take a submission's file of that name.
    extra = set(sys.modules) - known
    if any(name.partition(".")[0] in extra for _, folders, files in os.walk(".") for name in folders + files):
        os._exit(1)
    sys.path.insert(0, os.path.dirname(sys.argv[0]))
    globals().update(__file__=sys.argv[0], SOURCES=set(sources.split(":")))


wait_for_submission()
main()  # type: ignore[name-defined]
