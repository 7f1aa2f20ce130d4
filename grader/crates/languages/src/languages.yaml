# The built-in language table. A user's file has the same form, and replaces it key by key.

tools:
  gcc:
    names: [gcc, clang, cc]
    reads: &compiler [bin, lib, lib64, libexec, include, x86_64-conda-linux-gnu, aarch64-conda-linux-gnu]
    libraries: &c_libraries [include, local/include, local/lib, conda-meta/history, '*-conda-linux-gnu/sysroot/usr/include']
    install: install gcc (Debian and Ubuntu `apt install gcc`, Fedora `dnf install gcc glibc-static`)
  g++:
    names: [g++, clang++, c++]
    reads: *compiler
    libraries: *c_libraries
    install: install g++ (Debian and Ubuntu `apt install g++`, Fedora `dnf install gcc-c++ libstdc++-static`)
  javac:
    locate: -J-XshowSettings:properties -version
    home: 'java\.home = (.*?)(?:/jre)?$'
    version: -version
    reads: [.]
    libraries: [release]
    install: &jdk install a JDK (Debian and Ubuntu `apt install default-jdk`, Fedora `dnf install java-devel`)
  java:
    beside: javac
    install: *jdk
  python3:
    names: [python3, pypy3]
    locate: &python -E -s -c 'import sys; print(sys.executable); print(sys.prefix); print(getattr(sys, "base_prefix", sys.prefix))'
    reads: &python_reads [bin, lib, lib64, lib-python, lib_pypy, pyvenv.cfg]
    libraries: &python_libraries ['lib/p*y*/*-packages', 'lib64/python*/*-packages', 'local/lib*/python*/*-packages', pyvenv.cfg]
    install: install Python 3 (Debian and Ubuntu `apt install python3`)
  pypy3:
    locate: *python
    reads: *python_reads
    libraries: *python_libraries
  python2:
    names: [python2, python2.7, pypy2]
    locate: *python
    reads: *python_reads
    libraries: *python_libraries
    install: install Python 2.7 (`pyenv install 2.7`, and add it to `pyenv global`)
  node:
    names: [node, nodejs]
    locate: -p process.execPath
    reads: [bin, lib]
    libraries: [lib/node_modules, lib/node, share/nodejs, local/lib/node_modules, conda-meta/history]
    install: install Node.js (Debian and Ubuntu `apt install nodejs`, or `nvm install --lts`)
  rustc:
    locate: --print sysroot
    home: '^(/.*)$'
    reads: [bin, lib, lib64]
    libraries: [lib/rustlib/components]
    install: install Rust (`rustup default stable`)

languages:
  c:
    name: C
    extensions: [c]
    headers: [h, inc]
    aliases: [cgmp]
    dialect: c
    compile: gcc -O2 -pipe -s {options} -DONLINE_JUDGE -fmax-errors=30 -idirafter {header_folders} -o {out}/program {sources} -lm -pthread
    options: [[-std=gnu17, -std=gnu11], [-static], [-fuse-ld=gold]]
    repair_options: &zeroed [[-ftrivial-auto-var-init=zero]]
    missing_dependency: &not_installed 'No such file|not found|cannot find -l|Permission denied'
    retries:
      - &dynamic {options: '!-static', when: '\.a\(\S+\).*multiple definition'}
      - &openmp {options: -fopenmp, when: 'undefined reference to .omp_'}
      - {options: -std=gnu2x, when: 'error: .*(bool|true|false|nullptr|constexpr|static_assert)'}
      - {options: -std=gnu17 -fpermissive, when: 'error: .*\[-W', repair: compiled with the leniency of older C compilers (-fpermissive)}
      - options: -std=gnu17 -Wno-error=implicit-function-declaration -Wno-error=implicit-int -Wno-error=int-conversion -Wno-error=incompatible-pointer-types -Wno-error=return-type
        when: 'error: .*\[-W'
        repair: compiled with the leniency of older C compilers
      - {options: -std=gnu17 -fgnu89-inline -fcommon, when: 'undefined reference|multiple definition', repair: compiled with the older rules for `inline` and shared globals}
    own_stack: &own_stack ['-Wl,--wrap=main', .salto/stack.c]
    run: '{build}/program'
    sample: {sample.c: "int main(void) { return 0; }\n"}

  cpp:
    name: C++
    extensions: [cpp, cc, cxx, c++, C]
    headers: [h, hh, hpp, hxx, h++, inc, inl, ipp, tpp]
    aliases: [cppgmp]
    dialect: cpp
    compile: g++ -O2 -pipe -s {options} -DONLINE_JUDGE -fmax-errors=30 {prepared} -idirafter {header_folders} -o {out}/program {sources} -pthread
    options: [[-std=gnu++17, -std=gnu++14, -std=gnu++11], [-static], [-fuse-ld=gold]]
    repair_options: *zeroed
    missing_dependency: *not_installed
    retries:
      - *dynamic
      - *openmp
      - {options: -std=gnu++2b -Wfatal-errors, unless: &no_newer 'No such file|undefined reference|multiple definition|missing terminating|at end of input|stray|is ambiguous|redeclared'}
      - {options: -std=gnu++2a -Wfatal-errors, unless: *no_newer, when: '(?i)c\+\+2|ranges|concept|contains|starts_with|span'}
      - {options: -std=gnu++14 -Wfatal-errors, when: 'ambiguous|redeclared|conflict|ISO C\+\+17|C\+\+17|static assertion', repair: 'compiled as C++14, since it does not compile as C++17'}
      - {options: -std=gnu++11 -Wfatal-errors, when: 'ambiguous|gets', repair: 'compiled as C++11, since it does not compile as C++17'}
      - {options: -std=gnu++98 -Wfatal-errors, when: 'ambiguous|redeclared|conflict|narrowing|make_pair|constexpr|istream|literal operator', repair: 'compiled as C++98, since it does not compile as C++17'}
    prepare:
      for: bits/stdc++.h
      # Four parts of the library that hardly anyone uses cost every compilation a quarter of its
      # time. They are left out, and a source that names anything of theirs gets the real header.
      unless: 'regex|\b(w?[cs]?sub_match|w?[cs]match|match_results|async|promise|launch|packaged_task|beta[fl]?)\b|future|filesystem|expint|hermite|legendre|laguerre|bessel|neumann|ellint|riemann|hyperg|airy_|tr1|__cpp_lib|__STDCPP|_GLIBCXX'
      files:
        bits/stdc++.h: "#include_next <bits/stdc++.h>\n"
        all.h: |
          #define _GLIBCXX_BITS_SPECFUN_H 1
          #define _GLIBCXX_FILESYSTEM 1
          #define _GLIBCXX_FUTURE 1
          #define _GLIBCXX_REGEX 1
          #include <bits/stdc++.h>
      command: g++ -O2 {options} -DONLINE_JUDGE -pthread -c -x c++-header all.h -o bits/stdc++.h.gch
      use: -I{prepared}
    own_stack: *own_stack
    run: '{build}/program'
    out_of_memory: ['std::bad_alloc']
    sample: {sample.cpp: "int main() { delete new int; }\n"}

  java:
    name: Java
    extensions: [java]
    dialect: java
    compile: >-
      javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-Xss64m -J-Xmx{memory-128}m {prepared}
      -J-Dfile.encoding=UTF-8 -proc:none -encoding UTF-8 -XDstringConcat=inline -d {out} {sources}
    prepare:
      files: {Warm.java: "import java.util.*;\nclass Warm { public static void main(String[] a) { List<int[]> l = new ArrayList<>(); l.sort((x, y) -> x[0] - y[0]); for (int[] x : l) switch (x[0]) { case 1: System.out.println(\"\" + x[1]); } } }\n"}
      command: javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-Xmx512m -J-XX:ArchiveClassesAtExit=javac.jsa -proc:none -encoding UTF-8 -XDstringConcat=inline Warm.java
      use: -J-XX:SharedArchiveFile={prepared}/javac.jsa -J-Xshare:auto
    run: >-
      java -XX:+UseSerialGC -XX:-UsePerfData -XX:CICompilerCount=2 -XX:+DisplayVMOutputToStderr -Xss{stack}m -Xms{memory/2}m -Xmx{memory-48}m -Xmn{memory/10}m
      -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true -cp {build} {class}
    out_of_memory: [java.lang.OutOfMemoryError]
    missing_dependency: 'package \S+ does not exist'
    sample: {Sample.java: "class Sample { public static void main(String[] a) {} }\n"}

  python3:
    name: Python 3
    extensions: [py, py3]
    aliases: [python3numpy, python]
    interpreters: [python3, python]
    dialect: python
    entry: [__main__.py, main.py]
    compile: python3 -S -E .salto/check.py {sources}
    run: python3 -S {build}/.salto/start.py {main}
    files:
      .salto/check.py: &check |
        import sys
        sys.tracebacklimit = 0
        for name in sys.argv[1:]:
            with open(name, "rb") as source:
                compile(source.read(), name, "exec")
      .salto/start.py: |
        # Runs a file as Python would, but with no limit on recursion. Installed packages are looked at
        # only when an import needs them, since that can be most of Python's start-up.
        def start() -> "types.CodeType":
            import os, site, sys
            DEPTH = 1 << 28

            class Packages:
                def find_spec(self, name: str, path: object = None, target: object = None) -> object:
                    asker = sys._getframe(1)
                    while asker.f_code.co_filename.startswith("<frozen"):
                        asker = asker.f_back
                    # The library itself tries modules of other platforms.
                    if path or asker.f_code.co_filename.startswith(library):
                        return None
                    sys.meta_path.remove(self)
                    site.main()
                    return __import__("importlib.util").util.find_spec(name)

            def report(kind: type, error: BaseException, trace: "types.TracebackType") -> None:
                trace = trace and trace.tb_next if trace and trace.tb_frame.f_code is outermost else trace
                sys.__excepthook__(kind, error.with_traceback(trace), trace)

            # From 3.12 on, recursion through C (`lru_cache`, `sum`, `map`) has a limit of its own, which
            # only the C interface can raise.
            def lift_c_recursion_limit() -> None:
                import _ctypes, _thread
                class Int(_ctypes._SimpleCData): _type_ = "i"
                class Address(_ctypes._SimpleCData): _type_ = "L"
                class Function(_ctypes.CFuncPtr): _flags_, _restype_ = _ctypes.FUNCFLAG_PYTHONAPI | _ctypes.FUNCFLAG_CDECL, Address
                symbol = lambda name: _ctypes.dlsym(_ctypes.dlopen(None), name)
                thread_state = Function(symbol("PyThreadState_Get"))
                if sys.version_info >= (3, 14):
                    # It goes by the size of the stack, which Python underrates where /proc is closed.
                    top, size = Address.from_address(symbol("__libc_stack_end")).value, 1 << 32
                    Function(symbol("PyUnstable_ThreadState_SetStackProtection"))(Address(thread_state()), Address(top - size), Address(size))
                    return

                # In a thread's state, the calls left in C are counted right after the recursion limit.
                def lift() -> None:
                    state = thread_state()
                    for offset in range(24, 64, 4):
                        if Int.from_address(state + offset).value == sys.getrecursionlimit():
                            Int.from_address(state + offset + 4).value = DEPTH
                            return

                def lifting(start_thread: "Callable") -> "Callable":
                    return lambda run, *rest, **options: start_thread(lambda *a, **k: (lift(), run(*a, **k)), *rest, **options)
                lift()
                for name in {"start_new_thread", "start_joinable_thread"} & set(dir(_thread)):
                    setattr(_thread, name, lifting(getattr(_thread, name)))

            own = globals()
            outermost, library = sys._getframe(1).f_code, os.path.dirname(os.__file__) + os.sep
            del sys.argv[0], own["start"]
            sys.setrecursionlimit(DEPTH)
            if sys.version_info >= (3, 12) and sys.implementation.name == "cpython":
                try:
                    lift_c_recursion_limit()
                except (ImportError, OSError):
                    pass
            own["__file__"], sys.path[0] = sys.argv[0], os.path.dirname(sys.argv[0])
            sys.meta_path.append(Packages())
            sys.excepthook = report
            site.setquit()
            with open(sys.argv[0], "rb") as source:
                return compile(source.read(), sys.argv[0], "exec")
        exec(start())
    env:
      PYTHONHASHSEED: '0'
      PYTHONUTF8: '1'
      PYTHONINTMAXSTRDIGITS: '0'
      PYTHONDONTWRITEBYTECODE: '1'
      ONLINE_JUDGE: '1'
    out_of_memory: [MemoryError]
    missing_dependency: No module named
    sample: {sample.py: "pass\n"}

  python2:
    name: Python 2
    extensions: [py2]
    interpreters: [python2, python2.7]
    dialect: python
    entry: [__main__.py, main.py]
    compile: python2 -S -E .salto/check.py {sources}
    run: python2 {main}
    files: {.salto/check.py: *check, .salto/sitecustomize.py: "import sys\nsys.setrecursionlimit(1 << 28)\n"}
    env: {PYTHONPATH: '{build}/.salto', PYTHONIOENCODING: utf-8, ONLINE_JUDGE: '1'}
    out_of_memory: [MemoryError]
    missing_dependency: No module named
    sample: {sample.py: "pass\n"}

  javascript:
    name: JavaScript
    extensions: [js, mjs, cjs]
    interpreters: [node, nodejs]
    dialect: javascript
    entry: [main.js, main.mjs, main.cjs, index.js, index.mjs]
    compile: node --check {source}
    run: node --stack-size={main_stack_kib} --max-old-space-size={memory-72} --max-semi-space-size=8 --v8-pool-size=1 --require {build}/.salto/start.cjs {main}
    files:
      .salto/start.cjs: |
        // Node makes a pipe non-blocking. What is queued would then be lost at `process.exit()`, or pile up.
        for (const name of ["stdout", "stderr"]) {
          const { get } = Object.getOwnPropertyDescriptor(process, name);
          Object.defineProperty(process, name, {
            configurable: true,
            enumerable: true,
            get() {
              const stream = get.call(process);
              stream._handle?.setBlocking?.(true);
              Object.defineProperty(process, name, { value: stream });
              return stream;
            },
          });
        }
        // It reads /proc, which one tier of the sandbox closes.
        const usage = process.memoryUsage;
        process.memoryUsage = Object.assign(() => {
          try {
            return usage();
          } catch {
            const heap = require("v8").getHeapStatistics();
            return { rss: process.resourceUsage().maxRSS * 1024, heapTotal: heap.total_heap_size, heapUsed: heap.used_heap_size, external: 0, arrayBuffers: 0 };
          }
        }, usage);
    env: {ONLINE_JUDGE: '1'}
    out_of_memory: [JavaScript heap out of memory, Array buffer allocation failed, Fatal JavaScript invalid size, Fatal process out of memory, Fatal JavaScript out of memory]
    missing_dependency: Cannot find module
    sample: {sample.js: "0;\n"}

  rust:
    name: Rust
    extensions: [rs]
    dialect: rust
    entry: [main.rs]
    compile: rustc -C opt-level=3 -C codegen-units=1 -C strip=debuginfo -C linker={tool:gcc} {options} --crate-name program --crate-type bin -o {out}/program {main}
    options: [[--edition=2021, --edition=2018], [-Ctarget-feature=+crt-static]]
    retries:
      - {options: --edition=2024, when: '2024'}
      - {options: --edition=2015, when: 'keyword|E0782|E0783|E0432', repair: 'compiled as Rust 2015, since it does not compile as Rust 2021'}
    own_stack: ['-Clink-arg=-Wl,--wrap=main', -Clink-arg=.salto/stack.c, -Ctarget-feature=-crt-static]
    run: '{build}/program'
    out_of_memory: [memory allocation of]
    missing_dependency: "can't find crate|cannot find -l|No such file"
    sample: {sample.rs: "fn main() {}\n"}

  bash: {name: Bash, extensions: [sh], dialect: shell, incidental: true, run: 'bash {main}'}

  # Known by name only, until a user's file gives them a `run`.
  ada: {name: Ada, extensions: [adb, ads]}
  algol68: {name: Algol 68, extensions: [a68]}
  apl: {name: APL, extensions: [apl]}
  cobol: {name: COBOL, extensions: [cob]}
  crystal: {name: Crystal, extensions: [cr]}
  csharp: {name: 'C#', extensions: [cs], entry: [Program.cs], entry_pattern: '\bstatic\b[^;{}=]*\bMain\s*\(|(?m)^(Console\.|var )'}
  d: {name: D, extensions: [d], incidental: true}
  dart: {name: Dart, extensions: [dart]}
  elixir: {name: Elixir, extensions: [ex], incidental: true}
  erlang: {name: Erlang, extensions: [erl]}
  forth: {name: Forth, extensions: [fth, 4th, forth, frt], incidental: true}
  fortran: {name: Fortran, extensions: [f90]}
  fsharp: {name: 'F#', extensions: [fs]}
  gerbil: {name: Gerbil, extensions: [ss], incidental: true}
  go: {name: Go, extensions: [go], entry_pattern: '\bfunc\s+main\s*\('}
  haskell: {name: Haskell, extensions: [hs], entry_pattern: '(?m)^main\b'}
  julia: {name: Julia, extensions: [jl]}
  kotlin: {name: Kotlin, extensions: [kt], entry_pattern: '\bfun\s+main\s*\('}
  lisp: {name: Common Lisp, extensions: [lisp, cl], incidental: true}
  lua: {name: Lua, extensions: [lua]}
  modula2: {name: Modula-2, extensions: [mod, def], incidental: true}
  nim: {name: Nim, extensions: [nim]}
  objectivec: {name: Objective-C, extensions: [m], incidental: true}
  ocaml: {name: OCaml, extensions: [ml]}
  odin: {name: Odin, extensions: [odin]}
  pascal: {name: Pascal, extensions: [pas]}
  perl: {name: Perl, extensions: [pm]}
  php: {name: PHP, extensions: [php]}
  prolog: {name: Prolog, extensions: [pl]}
  racket: {name: Racket, extensions: [rkt]}
  ruby: {name: Ruby, extensions: [rb]}
  scala: {name: Scala, extensions: [scala]}
  simula: {name: Simula, extensions: [sim], incidental: true}
  smalltalk: {name: Smalltalk, extensions: [st], incidental: true}
  snobol: {name: SNOBOL, extensions: [sno]}
  swift: {name: Swift, extensions: [swift]}
  typescript: {name: TypeScript, extensions: [ts], incidental: true}
  visualbasic: {name: Visual Basic, extensions: [vb]}
  zig: {name: Zig, extensions: [zig]}
