"""The driver for Python: loads the submission, makes the call, and writes the report."""
# ruff: noqa: BLE001, S102

from __future__ import annotations

import _ast
import os
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:  # Importing these would slow every run.
    from collections.abc import Callable, Iterator
    from types import CodeType
    from typing import Any

DRIVER = __file__
BUILD = os.path.dirname(os.path.dirname(DRIVER))
NO_SUCH_FUNCTION = "no such function"
NUMBER_FORMATS = {"i": "q", "l": "q", "f": "d"}
PLAIN_TYPES = {int, float, bool, str, type(None)}
DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef)
POSTPONED_ANNOTATIONS = annotations.compiler_flag  # type: ignore[name-defined]


class Arguments:
    """Reads the encoded arguments of a call."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0

    def numbers(self, count: int, code: str) -> tuple[Any, ...]:
        start = self.position
        self.position += 8 * count
        return struct.unpack_from(f"={count}{code}", self.data, start)

    def integer(self) -> int:
        return int(self.numbers(1, "q")[0])

    def text(self) -> str:
        length = self.integer()
        self.position += length
        return self.data[self.position - length : self.position].decode()

    def readers(self, codes: Iterator[str]) -> list[Callable[[], Any]]:
        """A reader for each type in `codes`, up to the closing bracket."""
        return [self.reader(code, codes) for code in iter(codes.__next__, ")")]

    def reader(self, code: str, codes: Iterator[str]) -> Callable[[], Any]:
        if code == "(":
            items = self.readers(codes)
            return lambda: tuple([item() for item in items])
        if code == "{":
            key, value = self.reader(next(codes), codes), self.reader(next(codes), codes)
            # Before Python 3.8, a dict comprehension would read the value before the key.
            return lambda: dict([(key(), value()) for _ in range(self.integer())])  # noqa: C404
        if code == "[":
            inner = next(codes)
            if inner in NUMBER_FORMATS:
                return lambda: list(self.numbers(self.integer(), NUMBER_FORMATS[inner]))
            item = self.reader(inner, codes)
            return lambda: [item() for _ in range(self.integer())]
        if code == "b":
            return lambda: self.integer() != 0
        return self.text if code == "s" else lambda: self.numbers(1, NUMBER_FORMATS[code])[0]


def literal(value: Any, outer: tuple[int, ...] = ()) -> str:
    """`repr`, except that a subclass such as `Counter` is written as the type that it equals."""
    if type(value) in PLAIN_TYPES or id(value) in outer:
        return repr(value)
    outer += (id(value),)
    if isinstance(value, dict):
        entries = [f"{literal(key, outer)}: {literal(item, outer)}" for key, item in value.items()]
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, (list, tuple, set, frozenset)):
        if set(map(type, value)) <= PLAIN_TYPES:
            items = repr(list(value))[1:-1]
        else:
            items = ", ".join([literal(item, outer) for item in value])
        if isinstance(value, tuple):
            return f"({items},)" if len(value) == 1 else f"({items})"
        return f"[{items}]" if isinstance(value, list) else f"{{{items}}}" if value else "set()"
    if type(value).__module__ == "numpy":
        return literal(value.tolist(), outer)
    return next((kind.__repr__(value) for kind in (int, float, str) if isinstance(value, kind)), None) or repr(value)


def names_in(code: CodeType) -> set[str]:
    inner = [names_in(constant) for constant in code.co_consts if isinstance(constant, type(code))]
    return set(code.co_names).union(*inner)


def parse(source: str | bytes, path: str) -> Any:
    return compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)


def statements_to_run(path: str, tested: set[str]) -> list[CodeType]:
    """The file's top-level statements, without those that test it or ask for input."""
    with open(path, "rb") as file:
        statements = parse(file.read(), path).body
    flags, compiled = 0, []
    for statement in statements:
        code = compile(_ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
        flags |= code.co_flags & POSTPONED_ANNOTATIONS
        compiled.append((statement, code, names_in(code)))
    functions = {statement.name: names for statement, _, names in compiled if isinstance(statement, DEFINITIONS[:2])}
    reading = {"input", "stdin"}
    while more := {name for name, names in functions.items() if names & reading} - reading:
        reading |= more
    testing = (tested & functions.keys()) | {"main"}

    def is_wanted(statement: Any, names: set[str]) -> bool:
        is_alias = isinstance(getattr(statement, "value", None), (_ast.Attribute, _ast.Name, _ast.Lambda))
        if is_alias or isinstance(statement, (*DEFINITIONS, _ast.Import, _ast.ImportFrom)):
            return True
        is_test = isinstance(statement, _ast.Assert) or (isinstance(statement, _ast.Expr) and names & testing)
        return not is_test and not (names & reading and not isinstance(statement, (_ast.If, _ast.Try)))

    return [code for statement, code, names in compiled if is_wanted(statement, names)]


def load(path: str, tested: set[str], errors: list[tuple[CodeType, BaseException]]) -> dict[str, Any]:
    """Runs the file with no input and no output. A statement that fails does not stop the rest."""
    module = type(sys)(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = sys.argv[0] = path
    sys.modules.setdefault(module.__name__, module)
    sys.path[:1] = [os.path.dirname(path), BUILD]
    streams, nothing = [os.dup(0), os.dup(1)], os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    for code in statements_to_run(path, tested):
        try:
            exec(code, vars(module))
        except BaseException as error:
            errors.append((code, error))
    sys.stdout.flush()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    return vars(module)


def find_function(scope: dict[str, Any], name: str) -> Any:
    """The function `name`, or else such a method of one of the submission's classes."""
    if name in scope:
        return scope[name]
    for owner in list(scope.values()):
        if isinstance(owner, type) and owner.__module__ == scope["__name__"] and name in vars(owner):
            is_static = isinstance(vars(owner)[name], (staticmethod, classmethod))
            return getattr(owner if is_static else owner(), name)
    return None


def print_trace(error: BaseException) -> None:
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename in (DRIVER, "<call>"):
        trace = trace.tb_next
    sys.__excepthook__(type(error), error.with_traceback(trace), trace)


def make_call(call: bytes) -> str:
    """The report on the encoded `call`."""
    with open(os.path.join(BUILD, ".salto", "functions.txt"), encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t", 2) for line in file]
    places = {name: (spelling, os.path.join(BUILD, path)) for name, spelling, path in rows}
    name, parameters, _, data = call.split(b"\n", 3)
    if name.decode() not in places:
        return NO_SUCH_FUNCTION
    spelling, path = places[name.decode()]
    load_errors: list[tuple[CodeType, BaseException]] = []
    is_set_up = False
    try:
        if name:
            scope = load(path, {spelling for spelling, _ in places.values()}, load_errors)
            function = find_function(scope, spelling)
            if function is None and load_errors:
                # The likeliest cause is the first failed statement that names the function: its definition.
                index = next((index for index, (code, _) in enumerate(load_errors) if spelling in names_in(code)), 0)
                cause = load_errors[index][1]
                del load_errors[index:]
                raise cause
            if not callable(function):
                return NO_SUCH_FUNCTION
            arguments = [read() for read in Arguments(data).readers(iter(parameters.decode()[1:]))]
            is_set_up = True
            try:
                return literal(function(*arguments))
            except TypeError as error:
                if error.__traceback__ and not error.__traceback__.tb_next:
                    print(error, file=sys.stderr)
                    return NO_SUCH_FUNCTION
                raise
        setup = parse(data, "<call>")
        scope = load(path, names_in(compile(setup, "<call>", "exec")), load_errors)
        last = setup.body.pop().value if setup.body and isinstance(setup.body[-1], _ast.Expr) else None
        exec(compile(setup, "<call>", "exec", dont_inherit=True), scope)
        is_set_up = True
        return literal(last and eval(compile(_ast.Expression(last), "<call>", "eval"), scope))
    except (MemoryError, SystemExit):
        raise
    except BaseException as error:
        # A failed import is the likely cause of an unknown name.
        for _, earlier in load_errors if isinstance(error, NameError) else []:
            print_trace(earlier)
            print("\nThat happened while the file was loaded, and may be the cause of this:\n", file=sys.stderr)
        print_trace(error)
        names = " ".join(kind.__name__ for kind in type(error).__mro__[:-1])
        return f"{'' if is_set_up else 'before the call '}raises {names}: {error}"


def main() -> None:
    result_path = os.path.abspath(".salto-result")
    with open(".salto-call", "rb") as call:
        report = make_call(call.read())
    with open(result_path, "w", encoding="utf-8", errors="backslashreplace") as result:
        result.write(report)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


main()
