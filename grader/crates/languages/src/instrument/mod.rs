//! Builds a C or C++ submission a second time, so that its runs say what goes wrong.

use salto_model::Instrumentation;

use crate::file::File;

/// Writes the sanitizers' findings to a file, and finds leaks.
const RUNTIME: &str = ".salto/memory.c";
const COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];

/// With this flag, unset variables are not set to zero.
pub(crate) const SHOWS_UNSET: &str = "-Wuninitialized";

pub(crate) fn compiler_flags(instrumentation: Instrumentation) -> Vec<String> {
    let own = match instrumentation {
        Instrumentation::Memory => "-O0 -fsanitize=address,bounds",
        Instrumentation::Undefined => {
            "-O0 -D_GLIBCXX_ASSERTIONS -fsanitize=address,bounds,null,signed-integer-overflow,\
             integer-divide-by-zero,shift-exponent,vla-bound,return,float-cast-overflow"
        }
        Instrumentation::Valgrind => "-O0 -gdwarf-4 -Wuninitialized",
        Instrumentation::Warnings => "-O1 -Wuninitialized -Wmaybe-uninitialized",
    };
    let all = ["-g", "-fno-omit-frame-pointer"]
        .into_iter()
        .chain(own.split(' '));
    all.map(String::from).collect()
}

/// The linker's flags, and the runtime if there is one. Naming a library makes the link dynamic.
fn linker_flags(
    instrumentation: Instrumentation,
    files: &mut Vec<File>,
    runtime: &str,
) -> Vec<String> {
    if matches!(
        instrumentation,
        Instrumentation::Valgrind | Instrumentation::Warnings
    ) {
        return vec!["-ldl".into()];
    }
    files.push(File::generated(RUNTIME, include_str!("memory.c")));
    [runtime, "-Wl,--wrap=mmap", "-ldl"]
        .map(String::from)
        .into()
}

/// Adds to a command that compiles and links. The program has already passed the teacher's warnings.
pub(crate) fn add_to(
    instrumentation: Instrumentation,
    files: &mut Vec<File>,
    flags: &mut Vec<String>,
) {
    flags.retain(|flag| {
        !["-Werror", "-pedantic", "-static"]
            .iter()
            .any(|start| flag.starts_with(start))
    });
    flags.extend(compiler_flags(instrumentation));
    flags.extend(linker_flags(instrumentation, files, RUNTIME));
}

pub(crate) fn is_sanitized(files: &[File]) -> bool {
    files.iter().any(|file| file.path == RUNTIME)
}

/// A problem's own build `command`, with scripts before the compilers on its path that add the flags.
pub(crate) fn command(
    instrumentation: Option<Instrumentation>,
    command: &str,
    files: &mut Vec<File>,
) -> String {
    let Some(instrumentation) = instrumentation else {
        return command.to_owned();
    };
    let compiling = compiler_flags(instrumentation).join(" ");
    let linking =
        linker_flags(instrumentation, files, &format!("\"$SALTO_TOP/{RUNTIME}\"")).join(" ");
    for name in COMPILERS {
        let script = format!(
            r#"#!/bin/sh
links=yes
for word; do
  shift
  case $word in -c | -E | -S | -M | -MM | --version) links= ;; -s | -static | -Werror* | -pedantic*) continue ;; esac
  set -- "$@" "$word"
done
[ -z "$links" ] && PATH=$SALTO_PATH exec {name} "$@" {compiling}
PATH=$SALTO_PATH exec {name} "$@" {compiling} {linking}
"#
        );
        let mut file = File::generated(&format!(".salto/bin/{name}"), script);
        file.executable = true;
        files.push(file);
    }
    format!(
        "export SALTO_TOP=\"$PWD\" SALTO_PATH=\"$PATH\" PATH=\"$PWD/.salto/bin:$PATH\"\n{command}"
    )
}
