# Every key that a table could hold in the release.
tools:
  awk:
    names: [no-such-awk, awk]
    version: "'BEGIN { print 1 }'"
    reads: [/etc/alternatives]
    install: install awk
  unused:
    beside: awk
    locate: --where
    home: 'home = (.*)'
languages:
  awk:
    name: AWK
    extensions: [awk]
    aliases: [gawk]
    interpreters: [awk]
    dialect: plain
    entry: [main.awk]
    run: awk -f {build}/start.awk -f {main}
    files: {start.awk: "BEGIN { if (ENVIRON[\"GREETING\"] != \"hello\") exit 1 }"}
    env: {GREETING: hello}
    out_of_memory: [out of memory]
  toy:
    extensions: [toy]
    dialect: c
    compile: "{tool:unused} {options} {prepared} {header_folders} {sources} -o {out}/main"
    options: [[-fast, -slow]]
    retries: [{options: "!-fast", when: too fast, unless: syntax, repair: built slowly}]
    prepare: {for: toy.h, unless: "#undef", files: {toy.h: ""}, command: "unused toy.h -o {prepared}/toy", use: "-I{prepared}"}
    own_stack: [-stack]
    sample: {main.toy: ""}
    run: "{build}/main {memory} {memory-48} {memory/2} {memory*1024} {stack} {main_stack_kib}"
  cpp:
    options: [[-std=gnu++20], [-static]]
  rust: null
