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
    install: install PyPy (Debian and Ubuntu `apt install pypy3`)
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
  fpc:
    version: -iV
    install: install Free Pascal (Debian and Ubuntu `apt install fp-compiler`)
  mcs:
    install: &mono install Mono (Debian and Ubuntu `apt install mono-mcs libmono-system-numerics4.0-cil`)
    reads: &mono_reads [bin, lib, etc/mono]
  mono: {install: *mono, reads: *mono_reads}
  ghc:
    libraries: ['lib/ghc*/package.conf.d', 'lib/ghc*/lib/package.conf.d']
    reads: [bin, lib, lib64, /var/lib/ghc]
    install: install GHC (Debian and Ubuntu `apt install ghc`)
  kotlinc:
    version: -version
    reads: [bin, lib, libexec, build.txt]
    libraries: [build.txt]
    install: install Kotlin and a JDK (`sdk install kotlin`, or `conda install -c conda-forge kotlin`)
  Rscript:
    reads: [bin, lib, lib64, /etc/R]
    libraries: ['lib*/R/*library', 'local/lib/R/site-library']
    install: install R (Debian and Ubuntu `apt install r-base-core`)
  go:
    locate: env GOROOT
    home: '^(/.*)$'
    version: version
    reads: [.]
    libraries: [VERSION]
    install: install Go (Debian and Ubuntu `apt install golang-go`)
  lua:
    names: [lua, lua5.4, lua5.3, luajit]
    version: -v
    install: install Lua (Debian and Ubuntu `apt install lua5.4`)
  perl:
    locate: -e 'print "$^X\n"'
    install: install Perl (Debian and Ubuntu `apt install perl`)
  ruby:
    locate: -e 'puts RbConfig.ruby'
    install: install Ruby (Debian and Ubuntu `apt install ruby`)
  php:
    reads: [bin, lib, /etc/php, /etc/php.ini, /etc/php.d]
    install: install PHP (Debian and Ubuntu `apt install php-cli`)
  ocamlopt:
    install: install OCaml (Debian and Ubuntu `apt install ocaml-nox`)
  tsc:
    reads: [.]
    libraries: [package.json]
    install: install TypeScript (`npm install -g typescript`, or Debian and Ubuntu `apt install node-typescript`)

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
    fast_path: true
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
    fast_path: true
    compile: python3 -S -E .salto/check.py {sources}
    run: python3 -S {build}/.salto/start.py {main}
    files: &python_files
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

            # What holds on to the program's globals would keep its objects from being finalized at the exit.
            def detached(function: "Callable") -> "Callable":
                scope = {"__builtins__": __builtins__}
                return type(function)(function.__code__, scope, None, function.__defaults__, function.__closure__)

            own = globals()
            outermost, library = sys._getframe(1).f_code, os.path.dirname(os.__file__) + os.sep
            del sys.argv[0], own["start"]
            # A stated limit counts from the program's own first frame, as it does in plain Python.
            stated = os.environ.get("SALTO_RECURSION_LIMIT")
            sys.setrecursionlimit(int(stated) + (2 if sys.version_info < (3, 12) else 1) if stated else DEPTH)
            if sys.version_info >= (3, 12) and sys.implementation.name == "cpython":
                try:
                    detached(lift_c_recursion_limit)()
                except (ImportError, OSError):
                    pass
            own["__file__"], sys.path[0] = sys.argv[0], os.path.dirname(sys.argv[0])
            Packages.find_spec = detached(Packages.find_spec)
            sys.meta_path.append(Packages())
            sys.excepthook = detached(report)
            site.setquit()
            with open(sys.argv[0], "rb") as source:
                return compile(source.read(), sys.argv[0], "exec")
        exec(start())
    env: &python_env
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
    files: {.salto/check.py: *check, .salto/sitecustomize.py: "import os, sys\nsys.setrecursionlimit(int(os.environ.get('SALTO_RECURSION_LIMIT', 1 << 28)))\n"}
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
      .salto/start.cjs: &node_start |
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
    out_of_memory: &node_out_of_memory [JavaScript heap out of memory, Array buffer allocation failed, Fatal JavaScript invalid size, Fatal process out of memory, Fatal JavaScript out of memory]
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

  bash: {name: Bash, extensions: [sh, bash], dialect: shell, incidental: true, run: 'bash {main}'}

  csharp:
    name: 'C#'
    extensions: [cs]
    entry: [Program.cs]
    entry_pattern: '\bstatic\b[^;{}=]*\bMain\s*\(|(?m)^(Console\.|var )'
    replaced_whole: true
    compile: mcs -optimize+ -unsafe -langversion:latest -codepage:utf8 -d:ONLINE_JUDGE {options} -out:{out}/program.exe {sources}
    options: [['-r:System.Numerics']]
    run: mono {build}/program.exe
    env: {MONO_DISABLE_SHARED_AREA: '1', MONO_CRASH_NOFILE: '1', MONO_GC_PARAMS: 'soft-heap-limit={memory/2}m'}
    out_of_memory: [System.OutOfMemoryException]
    missing_dependency: 'assembly reference|CS0006'
    sample: {Program.cs: "class Program { static void Main() {} }\n"}

  go:
    name: Go
    extensions: [go]
    entry_pattern: '\bfunc\s+main\s*\('
    replaced_whole: true
    compile: sh .salto/build.sh {tool:go} {prepared} build -p 2 -ldflags=-s -o {out}/program {sources}
    files: &go_files
      .salto/build.sh: |
        # Since 1.20 Go compiles its own library too, unless a cache that it can write to holds it.
        go=$1 && shift
        export GOCACHE="$PWD/.cache" GOTOOLCHAIN=local GOPROXY=off GOMAXPROCS=2 CGO_ENABLED=0
        case $1 in /*) cp -Rs "$1" "$GOCACHE" && shift ;; esac
        mkdir -p .config/go/telemetry && echo off > .config/go/telemetry/mode
        exec "$go" "$@"
    prepare:
      files: *go_files
      command: sh .salto/build.sh {tool:go} build -p 2 bufio bytes container/heap container/list fmt math/big math/rand os sort strings
      use: '{prepared}/.cache'
      at_once: true
    run: '{build}/program'
    env: {GOMAXPROCS: '2', GOMEMLIMIT: '{memory-32}MiB'}
    out_of_memory: ['runtime: out of memory']
    missing_dependency: 'cannot find package|no required module|is not in (std|GOROOT)'
    sample: {main.go: "package main\n\nfunc main() {}\n"}

  haskell:
    name: Haskell
    extensions: [hs]
    entry_pattern: '(?m)^main\b'
    replaced_whole: true
    compile: ghc -O2 -v0 -outputdir .objects -optl-s {options} -o {out}/program {sources}
    options: [[-optl-fuse-ld=gold]]
    run: '{build}/program'
    out_of_memory: [out of memory, 'Heap exhausted', 'heap overflow']
    missing_dependency: 'Could not (find|load) module|cannot find -l'
    sample: {Main.hs: "main :: IO ()\nmain = return ()\n"}

  kotlin:
    name: Kotlin
    extensions: [kt]
    entry_pattern: '\bfun\s+main\s*\('
    replaced_whole: true
    compile: sh .salto/build.sh {tool:kotlinc} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-Xss64m -J-Xmx{memory-384}m -nowarn -include-runtime -d {out}/program.jar {sources}
    files:
      .salto/build.sh: |
        # conda's `kotlinc` finds the real one by this variable.
        CONDA_PREFIX=$(dirname "$(dirname "$1")") exec "$@"
    run: >-
      java -XX:+UseSerialGC -XX:-UsePerfData -XX:CICompilerCount=2 -XX:+DisplayVMOutputToStderr -Xss{stack}m -Xms{memory/2}m -Xmx{memory-48}m -Xmn{memory/10}m
      -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true -jar {build}/program.jar
    out_of_memory: [java.lang.OutOfMemoryError]
    missing_dependency: 'unresolved reference.*\n\s*import '
    sample: {Main.kt: "fun main(args: Array<String>) {}\n"}

  lua:
    name: Lua
    extensions: [lua]
    interpreters: [lua]
    replaced_whole: true
    compile: lua .salto/check.lua {sources}
    files:
      .salto/check.lua: |
        for _, name in ipairs(arg) do
          local chunk, mistake = loadfile(name)
          if not chunk then io.stderr:write(mistake, "\n") os.exit(1) end
        end
    run: lua {main}
    env: {LUA_PATH: '{build}/?.lua;;', ONLINE_JUDGE: '1'}
    out_of_memory: [not enough memory]
    missing_dependency: cannot open
    sample: {sample.lua: "return\n"}

  ocaml:
    name: OCaml
    extensions: [ml]
    headers: [mli]
    replaced_whole: true
    compile: sh .salto/build.sh {tool:ocamlopt} {out}/program {sources}
    files:
      .salto/build.sh: |
        # The compiler takes modules only in the order in which they depend on each other.
        ocamlopt=$1 program=$2 && shift 2
        if [ $# -gt 1 ]; then
          for source; do [ -f "$source"i ] && set -- "$@" "$source"i; done
          sorted=$("$ocamlopt" -depend -sort "$@") && set -- $sorted
        fi
        for source; do set -- -I "$(dirname "$source")" "$@"; done
        exec "$ocamlopt" -O3 -w -a -I +str -I +unix str.cmxa unix.cmxa -o "$program" "$@"
    run: '{build}/program'
    out_of_memory: [Out_of_memory, out of memory]
    missing_dependency: 'Unbound module|cannot find -l'
    sample: {main.ml: "let () = ()\n"}

  pascal:
    name: Pascal
    extensions: [pas]
    headers: [inc]
    entry_pattern: '(?mi)^\s*program\b'
    replaced_whole: true
    compile: fpc -O2 -Xs -Sg -l- -v0ew -dONLINE_JUDGE {options} -FU. -o{out}/program {main}
    retries:
      - {options: -Mobjfpc, when: '(?i)"(result|class|try|exception|specialize|generic)"|objfpc'}
      - {options: -Mdelphi, when: '(?i)"(result|class|try|exception|<)"|delphi'}
    run: '{build}/program'
    out_of_memory: [EOutOfMemory, Runtime error 203]
    missing_dependency: "Can't find unit|cannot find -l"
    sample: {sample.pas: "begin\nend.\n"}

  perl:
    name: Perl
    extensions: [pl, pm]
    interpreters: [perl]
    replaced_whole: true
    compile: perl -I. -c {source}
    run: perl -I{build} {main}
    env: {PERL_HASH_SEED: '0', ONLINE_JUDGE: '1'}
    out_of_memory: [Out of memory]
    missing_dependency: "Can't locate"
    sample: {sample.pl: "1;\n"}

  php:
    name: PHP
    extensions: [php]
    interpreters: [php]
    replaced_whole: true
    compile: php -d display_errors=1 -d log_errors=0 -l {source}
    run: php -d memory_limit=-1 -d display_errors=stderr -d log_errors=0 -f {main} --
    env: {ONLINE_JUDGE: '1'}
    out_of_memory: [Out of memory, Allowed memory size]
    missing_dependency: Unable to load
    sample: {sample.php: "<?php\n"}

  pypy3:
    name: PyPy 3
    extensions: [pypy]
    interpreters: [pypy3]
    dialect: python
    entry: [__main__.py, main.py]
    replaced_whole: true
    compile: pypy3 -S -E .salto/check.py {sources}
    run: pypy3 -S {build}/.salto/start.py {main}
    files: *python_files
    env: *python_env
    out_of_memory: [MemoryError]
    missing_dependency: No module named
    sample: {sample.py: "pass\n"}

  r:
    name: R
    extensions: [R, r]
    interpreters: [Rscript]
    incidental: true
    replaced_whole: true
    compile: Rscript --vanilla --default-packages=base .salto/check.R {sources}
    files:
      .salto/check.R: "for (name in commandArgs(TRUE)) parse(name)\n"
      .salto/profile.R: "options(expressions = 500000)\n"
    run: Rscript --max-ppsize=500000 {main}
    env: {R_PROFILE_USER: '{build}/.salto/profile.R', TZ: UTC, ONLINE_JUDGE: '1'}
    out_of_memory: [cannot allocate]
    missing_dependency: there is no package
    sample: {sample.R: "invisible(0)\n"}

  ruby:
    name: Ruby
    extensions: [rb]
    interpreters: [ruby]
    replaced_whole: true
    compile: ruby --disable-gems -c {source}
    run: ruby -I{build} {main}
    env: {RUBY_THREAD_VM_STACK_SIZE: '{stack_bytes}', ONLINE_JUDGE: '1'}
    out_of_memory: [NoMemoryError, failed to allocate memory]
    missing_dependency: LoadError
    sample: {sample.rb: "nil\n"}

  typescript:
    name: TypeScript
    extensions: [ts]
    incidental: true
    entry: [main.ts, index.ts]
    replaced_whole: true
    compile: sh .salto/build.sh {out} {tool:tsc} --noLib --pretty false --target es2020 --module commonjs --esModuleInterop --rootDir . --outDir {out} {sources}
    files:
      .salto/start.cjs: *node_start
      .salto/build.sh: |
        # Only errors of syntax count: without Node's own declarations, correct programs have errors of type.
        out=$1 && shift
        "$@" > .salto/log 2>&1
        grep -E 'error TS1[0-9]{3,4}:' .salto/log && exit 1
        [ -n "$(find "$out" -name '*.js')" ] || { cat .salto/log; exit 1; }
      .salto/typescript.cjs: |
        process.argv.splice(1, 2, process.argv[2].replace(/ts$/, "js"));
        require("module").runMain();
    run: node --stack-size={main_stack_kib} --max-old-space-size={memory-72} --max-semi-space-size=8 --v8-pool-size=1 --require {build}/.salto/start.cjs {build}/.salto/typescript.cjs {main}
    env: {ONLINE_JUDGE: '1'}
    out_of_memory: *node_out_of_memory
    missing_dependency: Cannot find module
    sample: {sample.ts: "0;\n"}

  # Known by name only, until a user's file gives them a `run`.
  ada: {name: Ada, extensions: [adb, ads]}
  algol68: {name: Algol 68, extensions: [a68]}
  apl: {name: APL, extensions: [apl]}
  cobol: {name: COBOL, extensions: [cob]}
  crystal: {name: Crystal, extensions: [cr]}
  d: {name: D, extensions: [d], incidental: true}
  dart: {name: Dart, extensions: [dart]}
  elixir: {name: Elixir, extensions: [ex], incidental: true}
  erlang: {name: Erlang, extensions: [erl]}
  forth: {name: Forth, extensions: [fth, 4th, forth, frt], incidental: true}
  fortran: {name: Fortran, extensions: [f90]}
  fsharp: {name: 'F#', extensions: [fs]}
  gerbil: {name: Gerbil, extensions: [ss], incidental: true}
  julia: {name: Julia, extensions: [jl]}
  lisp: {name: Common Lisp, extensions: [lisp, cl], incidental: true}
  modula2: {name: Modula-2, extensions: [mod, def], incidental: true}
  nim: {name: Nim, extensions: [nim]}
  objectivec: {name: Objective-C, extensions: [m], incidental: true}
  odin: {name: Odin, extensions: [odin]}
  prolog: {name: Prolog, extensions: [pl], recognised_by: '(?m)^(:-|[a-z]\w*(\(.*\))?\s*:-(\s|$))'}
  racket: {name: Racket, extensions: [rkt]}
  scala: {name: Scala, extensions: [scala]}
  simula: {name: Simula, extensions: [sim], incidental: true}
  smalltalk: {name: Smalltalk, extensions: [st], incidental: true}
  snobol: {name: SNOBOL, extensions: [sno]}
  swift: {name: Swift, extensions: [swift]}
  visualbasic: {name: Visual Basic, extensions: [vb]}
  zig: {name: Zig, extensions: [zig]}
