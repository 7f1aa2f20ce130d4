# Follows the language table's `start.py`, in place of its last line, and `forking.py`. This process
# compiles the program and never runs it, nor reads a case.
# ruff: noqa: BLE001, I001, S102, SIM905, UP029


def serve(program: "types.CodeType") -> None:  # type: ignore[name-defined]  # noqa: F821
    import io
    import os
    import sys

    # The program shares this file's globals, and may give these names to things of its own.
    from builtins import BaseException, SystemExit, any, getattr, hasattr, int, isinstance, issubclass, len, map, set, type

    # None of the program's own files may be imported here.
    folder, known = sys.path.pop(0), set(sys.modules)
    import gc
    import resource  # noqa: F401 (`os.wait4` would import it later)

    own = globals()
    wait_for_case = own.pop("fork_for_each_request")
    del own["serve"]
    build = os.path.dirname(os.path.dirname(sys._getframe().f_code.co_filename))
    leave, kill, own_id = os._exit, os.kill, os.getpid
    # Importing these does nothing that a forked copy would not have done alike.
    harmless = set(
        "__future__ _ast abc array bisect cmath collections copy dataclasses datetime decimal enum fractions functools "
        "heapq io itertools json math operator os queue random re statistics string struct sys time typing".split()
    )

    listed = 1 << 14
    in_memory = {io.BytesIO, io.StringIO}
    files = {io.FileIO, io.BufferedReader, io.BufferedWriter, io.TextIOWrapper}

    def import_leading_modules() -> None:
        """Carries out the imports that the program begins with."""
        only_syntax_tree = 0x400
        with open(sys.argv[0], "rb") as source:
            statements = compile(source.read(), sys.argv[0], "exec", only_syntax_tree).body
        for statement in statements:
            kind = type(statement).__name__
            if kind == "Import":
                names = [alias.name for alias in statement.names]
            elif kind == "ImportFrom" and not statement.level:
                names = [statement.module]
            elif kind == "Expr" and type(statement.value).__name__ == "Constant":
                continue
            else:
                return
            if not harmless.issuperset(names):
                return
            for name in names:
                __import__(name)

    def has_finalizers() -> bool:
        """Whether something that is left could still act as Python shuts down, in an order that may differ."""
        objects = gc.get_objects()
        kinds = set(map(type, objects))
        if any(issubclass(kind, type) for kind in kinds):
            # The collector does not list the instances of every class.
            kinds.update(item for item in objects if isinstance(item, type) and not item.__flags__ & listed)
        if "weakref" in sys.modules:
            # Abstract base classes keep their caches with callbacks of this name.
            callbacks = [item.__callback__ for item in objects if type(item) is sys.modules["weakref"].ref]
            if any(callback and getattr(callback, "__name__", "") != "_destroy" for callback in callbacks):
                return True
        kinds = {kind for kind in kinds if hasattr(kind, "__del__")} - in_memory
        left = [item for item in objects if type(item) in kinds] if kinds else []
        return not kinds <= files or any(not item.closed and item.writable() for item in left)

    def has_exit_handlers(preloaded: "set[str]") -> bool:
        """Whether a module may have left work for the shutdown: one of these, or any in C from outside the library."""
        if "atexit" in sys.modules or "threading" in sys.modules or "_ctypes" in sys.modules:
            return True
        if len(sys.modules) == len(preloaded):
            return False
        paths = [getattr(module, "__file__", "") for name, module in sys.modules.items() if name not in preloaded]
        return any(path and not path.endswith(".py") and "/lib-dynload/" not in path for path in paths)

    def give_up() -> None:
        kill(own_id(), 9)

    def run_case(preloaded: "set[str]", streams: "tuple") -> None:
        ending = None
        try:
            try:
                exec(program, own)
            except SystemExit as request:
                ending = request.code
            # How a fresh process treats any other ending depends on the version of Python.
            if has_finalizers() or not (ending is None or type(ending) is int):
                give_up()
            # The shutdown touches every page, which costs a copy more than most cases do.
            is_plain = (sys.stdout, sys.stderr) == streams and not has_exit_handlers(preloaded)
            if is_plain and not ending and not sys.stdout.closed:
                sys.stdout.flush()
                sys.stderr.flush()
                leave(0)
        except BaseException:
            # A fresh run will show the traceback.
            give_up()
        gc.unfreeze()
        raise SystemExit(ending)

    import_leading_modules()
    if {name.partition(".")[0] for name in os.listdir(folder)} & (set(sys.modules) - known | {"fcntl"}):
        os._exit(1)
    preloaded = set(sys.modules) - ({"gc", "fcntl"} - known)
    streams = sys.stdout, sys.stderr
    sys.argv += wait_for_case(build, sys.argv[0])
    sys.path.insert(0, folder)
    for name in {"fcntl", "gc"} - known:
        del sys.modules[name]
    run_case(preloaded, streams)


serve(start())  # type: ignore[name-defined]  # noqa: F821
