"""Runs a teacher's tests under unittest or pytest, and reports each as `protocol.rs` describes.

Usage: driver.py FRAMEWORK TEST_FILE...
"""

from __future__ import annotations

import importlib
import importlib.machinery
import os
import signal
import sys
import time
import traceback
import types
import unittest
from collections.abc import Callable, Iterator
from typing import Any

ROOT = os.getcwd()
SOURCES = set(os.environ.pop("SALTO_SOURCES", "").split(":"))
SECONDS_TO_LOAD = 5
LONGEST_MESSAGE = 2000
MOST_FRAMES = 4


class Report:
    """The plan, and the file of events."""

    def __init__(self) -> None:
        with open(".salto-tests", encoding="utf-8", newline="\n") as plan:
            cpu, wall, self.mode = plan.readline().split()
            lines = [line.rstrip("\n").partition(" ") for line in plan]
        os.remove(".salto-tests")
        self.tokens = {name: token for token, _, name in lines}
        self.cpu, self.wall = int(cpu) / 1000, int(wall) / 1000
        self.file = os.open(".salto-report", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        # Tests may mock any of these.
        self.write, self.clock, self.set_timer = os.write, time.process_time, signal.setitimer
        self.guarded: list[tuple[object, str, object]] = []
        self.failure: tuple[str, str] | None = None

    def wants(self, name: str) -> bool:
        return self.tokens.get(name, "-" if self.mode == "only" else "") != "-"

    def wants_any(self, prefix: str) -> bool:
        if self.mode == "only":
            return any(name.startswith(prefix) for name in self.tokens)
        return self.wants(prefix)

    def emit(self, kind: str, name: str, text: object = "") -> None:
        text = str(text).replace(ROOT + "/", "")[:LONGEST_MESSAGE].replace("\\", "\\\\").replace("\n", "\\n")
        self.write(self.file, f"{kind}\t{int(self.clock() * 1e6)}\t{name}\t{text}\n".encode(errors="replace"))

    def begin(self, kind: str, name: str) -> None:
        """The timers' signals end the process, even in the middle of a call into C."""
        extra = 0 if kind == "start" else SECONDS_TO_LOAD
        self.failure = None
        self.emit(kind, name)
        self.set_timer(signal.ITIMER_PROF, self.cpu + extra)
        self.set_timer(signal.ITIMER_REAL, self.wall + extra)

    def fail(self, kind: str, message: str) -> None:
        if not self.failure or self.failure[0] == "skip":
            self.failure = kind, message

    def finish(self, name: str, function: object) -> None:
        for owner, attribute, original in self.guarded:
            if vars(owner).get(attribute) is not original:
                self.failure = "fail", f"the submission replaced `{attribute}` of the test framework"
        if self.failure:
            self.emit(self.failure[0], name, self.failure[1])
            return
        score, weight = getattr(function, "__score__", None), getattr(function, "__weight__", None)
        share = score / weight if score is not None and weight else 1
        self.emit("pass", name, f"{self.tokens.get(name, '')} {share}")

    def guard(self, *owners: object) -> None:
        """Remembers the framework's functions, so that a submission that replaces one is noticed."""
        for owner in owners:
            self.guarded += [(owner, name, value) for name, value in vars(owner).items() if callable(value)]

    def describe(self, name: str, function: object) -> None:
        """Passes on what the decorators of gradescope-utils say."""
        for key in ("weight", "visibility", "hide_errors"):
            value = getattr(function, f"__{key}__", None)
            if value is not None and self.mode != "only":
                self.emit(key, name, value)


def one_line(name: str) -> str:
    return name.replace("\n", " ").replace("\t", " ")


def explain(error: BaseException) -> tuple[str, str]:
    """The event for an exception, and its message with the submission's own frames."""
    is_assertion = isinstance(error, AssertionError) or type(error).__name__ == "Failed"
    message = "".join(traceback.format_exception_only(type(error), error)).strip()
    if is_assertion and message.partition(": ")[2]:
        message = message.partition(": ")[2]
    places = [(os.path.basename(frame.f_code.co_filename), line, frame.f_code.co_name)
              for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [f"\n  at {file}, line {line}, in {name}" for file, line, name in places[::-1] if file in SOURCES]
    return "fail" if is_assertion else "error", message[:LONGEST_MESSAGE - 400] + "".join(own[:MOST_FRAMES])


class StandIns:
    """Stands in for the submission's modules while the tests are only being listed."""

    def __init__(self) -> None:
        from unittest.mock import MagicMock

        self.mock, self.modules = MagicMock, os.environ["SALTO_MODULES"].split(":")

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        loader: Any = self
        is_wanted = name.split(".")[0] in self.modules
        return importlib.machinery.ModuleSpec(name, loader, is_package=True) if is_wanted else None

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        def attribute(name: str) -> object:
            if name.startswith("__"):
                raise AttributeError(name)
            return self.mock()

        vars(module)["__getattr__"] = attribute


def open_submission(report: Report) -> None:
    """Until now, no file of the working folder could be imported."""
    sys.path[:0] = [ROOT, os.path.join(ROOT, "src")]
    if report.mode == "list":
        sys.meta_path.append(StandIns())


def flatten(test: Any) -> Iterator[Any]:
    if isinstance(test, unittest.TestSuite):
        for inner in test:
            yield from flatten(inner)
    else:
        yield test


def load_module(path: str) -> types.ModuleType:
    """Imports a file as discovery would: from the first folder above it that is no package."""
    folder, name = os.path.split(path[:-3])
    while folder and os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, os.path.join(ROOT, folder))
    return importlib.import_module(name)


def run_unittest(report: Report, paths: list[str]) -> None:
    names: dict[int, str] = {}
    tests: list[Any] = []

    def method(test: Any) -> object:
        return getattr(test, getattr(test, "_testMethodName", ""), None)

    class Result(unittest.TestResult):
        current = ""

        def startTest(self, test: Any) -> None:
            self.current = names[id(test)]
            report.begin("start", self.current)

        def stopTest(self, test: Any) -> None:
            report.finish(names[id(test)], method(test))
            self.current = ""

        def record(self, test: Any, kind: str, message: str) -> None:
            if self.current:
                report.fail(kind, message)
            elif id(test) in names:
                report.emit(kind, names[id(test)], message)
            elif test.id().startswith("setUp"):
                scope = test.id().partition("(")[2].rstrip(")") + "."
                for other in tests:
                    if other.id().startswith(scope):
                        report.emit(kind, names[id(other)], message)

        def addError(self, test: Any, error: Any) -> None:
            self.record(test, *explain(error[1]))

        def addFailure(self, test: Any, error: Any) -> None:
            self.addError(test, error)

        def addSubTest(self, test: Any, subtest: Any, error: Any) -> None:
            if error:
                kind, message = explain(error[1])
                self.record(test, kind, f"{subtest.id()[len(test.id()):].strip()} {message}")

        def addSkip(self, test: Any, reason: str) -> None:
            self.record(test, "skip", reason)

        def addExpectedFailure(self, test: Any, error: Any) -> None:
            pass

        def addUnexpectedSuccess(self, test: Any) -> None:
            self.record(test, "fail", "it was expected to fail")

    class Suite(unittest.TestSuite):
        def __iter__(self) -> Iterator[Any]:
            for test in tests:
                report.begin("enter", names[id(test)].rpartition("::")[0] + "::")
                yield test

        def _removeTestAtIndex(self, index: int) -> None:
            pass

    report.guard(unittest.TestCase)
    open_submission(report)
    for path in paths:
        if not report.wants_any(path + "::"):
            continue
        report.begin("enter", path + "::")
        try:
            found = list(flatten(unittest.TestLoader().loadTestsFromModule(load_module(path))))
        except unittest.SkipTest as reason:
            report.emit("skip", path + "::", reason)
            continue
        except BaseException as error:  # noqa: BLE001 - a submission may raise anything, even SystemExit
            report.emit("broken", path + "::", explain(error)[1])
            continue
        for test in found:
            own = getattr(test, "_testMethodName", "runTest")
            name = one_line(f"{path}::{type(test).__qualname__}::{test.id() if own == 'runTest' else own}")
            if report.wants(name):
                report.describe(name, method(test))
                names[id(test)] = name
                tests.append(test)
    if report.mode != "list":
        Suite().run(Result())
        return
    for test in tests:
        is_skipped = any(getattr(owner, "__unittest_skip__", False) for owner in (test, method(test)))
        report.emit("skip" if is_skipped else "pass", names[id(test)])


def run_pytest(events: Report, paths: list[str]) -> None:
    import pytest
    from _pytest import reports, runner, skipping

    wrapper: Callable[[Any], Any] = pytest.hookimpl(hookwrapper=True)

    class Plugin:
        item: Any = None
        exception: tuple[str, str] | None = None

        @pytest.hookimpl(tryfirst=True)
        def pytest_load_initial_conftests(self) -> None:
            events.guard(unittest.TestCase, pytest, pytest.Function, runner, reports.TestReport)
            open_submission(events)

        def pytest_collectstart(self, collector: Any) -> None:
            if isinstance(collector, pytest.Module):
                events.begin("enter", collector.nodeid + "::")

        @wrapper
        def pytest_make_collect_report(self, collector: Any) -> Iterator[None]:
            made: Any = yield
            found = made.get_result()
            if found.skipped:
                events.emit("skip", collector.nodeid + "::")
            elif found.failed:
                error = found.call.excinfo.value
                events.emit("broken", collector.nodeid + "::", explain(error.__cause__ or error)[1])

        @pytest.hookimpl(trylast=True)
        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            items[:] = [item for item in items if events.wants(one_line(item.nodeid))]
            for item in items:
                events.describe(one_line(item.nodeid), getattr(item, "obj", None))
                if events.mode == "list":
                    owners = getattr(item, "cls", None), getattr(item, "obj", None)
                    is_skipped = any(getattr(owner, "__unittest_skip__", False) for owner in owners)
                    events.emit("skip" if is_skipped or skipping.evaluate_skip_marks(item) else "pass",
                                one_line(item.nodeid))
            if events.mode == "list":
                items.clear()

        @pytest.hookimpl(tryfirst=True)
        def pytest_runtest_protocol(self, item: Any) -> None:
            self.item = item
            events.begin("start", one_line(item.nodeid))

        @wrapper
        def pytest_runtest_makereport(self, call: Any) -> Iterator[None]:
            yield
            self.exception = call.excinfo and explain(call.excinfo.value)

        def pytest_runtest_logreport(self, report: Any) -> None:
            if report.failed:
                events.fail(*(self.exception or ("fail", str(report.longrepr))))
            # A submission can call `pytest.xfail` itself, so only the teacher's mark counts.
            elif report.skipped and not (hasattr(report, "wasxfail") and self.item.get_closest_marker("xfail")):
                events.fail("skip", self.exception[1] if self.exception else "")

        def pytest_runtest_logfinish(self) -> None:
            events.finish(one_line(self.item.nodeid), getattr(self.item, "obj", None))

    plugin = Plugin()
    options = ["-q", "--tb=no", "--no-header", "--maxfail=0", "--continue-on-collection-errors", "--color=no",
               "--rootdir=.", "--confcutdir=.", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
    wanted = [path for path in paths if events.wants_any(path + "::")]
    if wanted and pytest.main([*options, *wanted], [plugin]) not in (0, 1, 5):
        sys.exit(1)


def main() -> None:
    del sys.path[0]
    sys.setrecursionlimit(sys.getrecursionlimit() + int(os.environ.get("SALTO_RECURSION_LIMIT", "0")))
    report = Report()
    report.begin("enter", "")
    framework, *paths = sys.argv[1:]
    del sys.argv[1:]
    leave = os._exit
    (run_pytest if framework == "pytest" else run_unittest)(report, paths)
    report.emit("end", "")
    # A thread that a test left running must not keep the process alive.
    leave(0)


main()
