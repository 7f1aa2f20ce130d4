# What both Python servers share. A server never runs a submission's code: each request gets a forked
# copy, and no copy can write to the server's memory.
# ruff: noqa: SIM115, UP029


def fork_for_each_request(own_code: str, regular_file: str) -> "list[str]":
    """Returns only in a forked copy, with the request's arguments. The submission's files are in the
    folder `own_code`. `regular_file` is any file that can be read."""
    import builtins
    import fcntl
    import gc
    import io
    import os
    import sys

    # A program may share this file's globals, and give these names to things of its own.
    from builtins import isinstance, object, type

    kill, own_id, build_class = os.kill, os.getpid, builtins.__build_class__

    def give_up(*_: object) -> None:
        kill(own_id(), 9)

    def watched_class(body: "types.FunctionType", *rest: object, **options: object) -> object:  # type: ignore[name-defined]  # noqa: F821
        """A set of objects that are hashed by their address would have another order in a fresh process."""
        made = build_class(body, *rest, **options)  # type: ignore[arg-type]
        if isinstance(made, type) and made.__hash__ is object.__hash__ and body.__code__.co_filename.startswith(own_code):
            made.__hash__ = give_up  # type: ignore[assignment, method-assign]
        return made

    def take_request(has_arguments: bool) -> "list[str]":
        os.close(channel)
        source = os.open(".salto-input", os.O_RDONLY)
        os.dup2(source, 0)
        os.close(source)
        os.unlink(".salto-input")
        builtins.__build_class__ = watched_class  # type: ignore[assignment]
        if not has_arguments:
            return []
        with open(".salto-arguments", "rb") as file:
            arguments = file.read().decode().split("\0")[:-1]
        os.unlink(".salto-arguments")
        return arguments

    def stream_state() -> object:
        return [(fcntl.fcntl(number, fcntl.F_GETFL), os.fstat(number).st_mode) for number in (1, 2)]

    # `sys.stdin` remembers what kind of file it reads, so it is made anew on a regular one.
    channel, regular = os.dup(0), os.open(regular_file, os.O_RDONLY)
    os.dup2(regular, 0)
    os.close(regular)
    stdin = io.TextIOWrapper(open(0, "rb", closefd=False), sys.stdin.encoding, sys.stdin.errors, "\n")
    stdin.buffer.raw.name, stdin.mode = "<stdin>", "r"  # type: ignore[attr-defined, misc]
    sys.stdin = sys.__stdin__ = stdin  # type: ignore[misc]

    state = stream_state()
    gc.freeze()
    os.write(channel, b"0 0 0\n")
    while True:
        request = os.read(channel, 1)
        if not request:
            os._exit(0)
        child = os.fork()
        if child == 0:
            return take_request(request == b"1")
        _, status, usage = os.wait4(child, 0)
        if stream_state() != state:
            os._exit(1)
        status = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -1
        os.write(channel, b"%d %d %d\n" % (status, (usage.ru_utime + usage.ru_stime) * 1e6, usage.ru_maxrss))
