# problemtools expects PyPy and JDK 21. These are the toolchains that salto's tests use.
java:
  compile: javac -encoding UTF-8 -sourcepath {path} -d {path} {files}
python3:
  compile: python3 -m py_compile {files}
  run: python3 "{mainfile}"
# As problemtools has them, but without debugging information, which only slows the compiler down.
c:
  compile: gcc -O2 -std=gnu17 -static -o {binary} {files} -lm
cpp:
  compile: g++ -O2 -std=gnu++23 -static -o {binary} {files} -lrt -Wl,--whole-archive -lpthread -Wl,--no-whole-archive
