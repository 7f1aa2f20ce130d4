//! Unit tests in C and C++. The framework is compiled once, and the tests once for each set of
//! headers that submissions bring.

mod framework;

use std::collections::BTreeSet;

use salto_model::Framework;

use self::framework::{compile_framework, cpp, unity};
use super::files::{is_framework_file, resolve};
use super::{TestedCopy, list, text, within, words};
use crate::compile::{Attempt, OUT};
use crate::file::File;
use crate::refusal::Refusal;
use crate::stored::Product;
use crate::{Error, instrument, path};

/// A submission may keep its `main`, which is never run.
const WEAK_MAIN: (&str, &str) = (".salto/weak.h", "#pragma weak main\n");
const SHIMS: &str = ".salto/include";
const SOURCES: [&str; 4] = ["c", "cc", "cpp", "cxx"];

pub(super) fn report_header() -> File {
    File::generated(".salto/report.h", include_str!("../drivers/report.h"))
}

fn is_source(file: &File) -> bool {
    SOURCES.contains(&file.extension())
}

/// The `#include` lines of `file`, each with whether its path is in quotes.
fn includes(file: &File) -> Vec<(bool, String)> {
    if is_framework_file(&file.path) || !super::files::is_code(&file.path) {
        return Vec::new();
    }
    let text = text(file);
    let found = regex!(r#"(?m)^\s*#\s*include\s*(["<])([^">\n]+)"#).captures_iter(&text);
    found
        .map(|parts| (&parts[1] == "\"", parts[2].to_owned()))
        .collect()
}

/// The teacher's files as they are compiled: the driver is the framework's one implementation, and
/// a Unity file without a `main` gets one.
fn adapted(copy: &TestedCopy) -> Vec<File> {
    let mut files = copy.tests.files.clone();
    for file in files
        .iter_mut()
        .filter(|file| super::files::holds_tests(&copy.tests.framework, file))
    {
        let implements = regex!(
            r"(?m)^[ \t]*#[ \t]*define[ \t]+(?:CATCH_CONFIG_(?:MAIN|RUNNER)|DOCTEST_CONFIG_IMPLEMENT\w*)\b.*"
        );
        let mut source = implements.replace_all(&text(file), "").into_owned();
        if copy.tests.framework == Framework::Unity && !list::has_main(file) {
            let runs: String = list::unity_functions(file)
                .iter()
                .map(|name| format!("RUN_TEST({name}); "))
                .collect();
            source += &format!("\nint main(void) {{ UNITY_BEGIN(); {runs}return UNITY_END(); }}\n");
        }
        file.set_bytes(source.into_bytes());
    }
    files
}

/// The files of the submission that the tests include.
fn wanted_paths(copy: &TestedCopy) -> Vec<String> {
    let mut wanted = Vec::new();
    for file in &copy.tests.files {
        let is_own = |name: &str| {
            copy.tests
                .files
                .iter()
                .any(|other| other.name() == path::name(name))
        };
        let is_system = |name: &str| {
            name.contains("gtest/")
                || name.contains("gmock/")
                || name.contains("catch")
                || is_framework_file(name)
        };
        let quoted = includes(file)
            .into_iter()
            .filter(|(is_quoted, name)| *is_quoted && !is_own(name) && !is_system(name));
        for (_, name) in quoted {
            // The submission's folders are all searched, so only a path that leads upwards binds.
            let found = copy
                .own
                .iter()
                .find(|own| own.path == name || own.path.ends_with(&format!("/{name}")));
            let is_installed =
                found.is_none() && std::path::Path::new("/usr/include").join(&name).is_file();
            match found {
                _ if is_installed => {}
                Some(own) => wanted.push(own.path.clone()),
                None if name.starts_with("..") => wanted.push(resolve(file, &name)),
                None => wanted.push(name.trim_start_matches("./").to_owned()),
            }
        }
    }
    wanted.retain(|own| path::stays_inside(own.as_ref()));
    wanted
}

/// Redefining an assertion would make every test pass.
fn redefinition(copy: &TestedCopy, seen_by_tests: &[File]) -> Option<Refusal> {
    let pattern = match copy.tests.framework {
        Framework::Unity => regex!(
            r"(?m)^\s*#\s*(?:undef|define)\s+((?:UNITY_)?TEST_(?:ASSERT|FAIL)\w*|RUN_TEST)\b"
        ),
        Framework::Gtest => regex!(
            r"(?m)^\s*#\s*(?:undef|define)\s+((?:ASSERT|EXPECT)_(?:\w*(?:EQ|NE|THROW)|[LG][TE]|TRUE|FALSE|NEAR|THAT)|GTEST_\w+_)\b"
        ),
        _ => regex!(
            r"(?m)^\s*#\s*(?:undef|define)\s+((?:DOCTEST_)?(?:REQUIRE|CHECK)(?:_(?:FALSE|EQ|NE|THAT|NOTHROW|THROWS\w*))?|INTERNAL_CATCH_\w+)\b"
        ),
    };
    seen_by_tests.iter().find_map(|file| {
        let name = pattern.captures(&list::uncommented(file))?[1].to_owned();
        Some(Refusal::RedefinesAssertion {
            path: file.path.clone(),
            name,
        })
    })
}

fn header_folders(option: &str, files: &[File]) -> Vec<String> {
    let folders: BTreeSet<_> = files
        .iter()
        .filter(|file| super::files::is_code(&file.path))
        .map(File::folder)
        .chain([""])
        .collect();
    folders
        .into_iter()
        .map(|folder| format!("{option}./{folder}"))
        .collect()
}

pub(super) fn build(copy: &mut TestedCopy) -> Result<Product, Error> {
    let (tests, custom) = (copy.tests, &copy.inputs.custom);
    let is_c = tests.framework == Framework::Unity;
    let setup = if is_c { unity(copy)? } else { cpp(copy)? };
    // A starter's source would define the submission's functions a second time.
    let has_source = copy.own.iter().any(is_source);
    let submitted: Vec<_> = copy
        .own
        .iter()
        .map(|file| blake3::hash(file.bytes()))
        .collect();
    copy.place(wanted_paths(copy));
    copy.own.retain(|file| {
        !(has_source && is_source(file)) || submitted.contains(&blake3::hash(file.bytes()))
    });
    let teachers = adapted(copy);
    let included: BTreeSet<String> = teachers
        .iter()
        .chain(&copy.own)
        .flat_map(includes)
        .map(|(_, name)| path::name(&name).to_owned())
        .collect();
    let is_compiled = |file: &File| {
        is_source(file) && !included.contains(file.name()) && !is_framework_file(&file.path)
    };
    let (sources, headers): (Vec<File>, Vec<File>) = copy
        .own
        .iter()
        .filter(|file| super::files::is_code(&file.path) || copy.language.owns(&file.path))
        .cloned()
        .partition(is_compiled);
    if let Some(refusal) = redefinition(copy, &headers) {
        return Ok(refusal.into());
    }

    let mut base = words([
        &copy.tool(if is_c { "gcc" } else { "g++" }),
        "-pipe",
        "-fmax-errors=30",
        if is_c { "-std=gnu17" } else { "-std=gnu++17" },
    ]);
    if is_c
        && !custom
            .flags
            .iter()
            .any(|flag| flag.contains("UNITY_EXCLUDE_DOUBLE"))
    {
        base.push("-DUNITY_INCLUDE_DOUBLE".into());
    }
    base.push(format!("-I{SHIMS}"));
    base.extend(header_folders("-I", &teachers));
    // The teacher's warnings are for the submission's code.
    let is_for_all = |flag: &&String| {
        !["-W", "-pedantic", "-l"]
            .iter()
            .any(|start| flag.starts_with(start))
    };
    let shared = [
        base.clone(),
        custom.flags.iter().filter(is_for_all).cloned().collect(),
    ]
    .concat();
    let framework = compile_framework(copy, &setup, &shared)?;

    let own_folders = [
        header_folders("-iquote", &headers),
        header_folders("-idirafter", &headers),
    ]
    .concat();
    let given = [
        setup.shims.clone(),
        headers,
        vec![File::generated(WEAK_MAIN.0, WEAK_MAIN.1)],
    ]
    .concat();
    let mut argv = [
        shared,
        own_folders.clone(),
        words(["-fno-diagnostics-show-caret", "-ftrack-macro-expansion=0"]),
    ]
    .concat();
    argv.extend(is_c.then(|| "-Werror=implicit-function-declaration".into()));
    argv.extend(
        custom
            .instrumentation
            .into_iter()
            .flat_map(instrument::compiler_flags),
    );
    let files = [teachers.clone(), given.clone()].concat();
    let objects = copy.once(copy.key("test objects", &(&argv, &files)), |copy| {
        compile_tests(copy, &argv, &files, &is_compiled)
    })?;
    if !objects.succeeded {
        return copy.failure(&objects);
    }

    // The submission is compiled out of sight of the tests, which its errors could otherwise quote.
    let objects = within(".salto", &[framework, objects.files].concat());
    let mut argv = [
        base,
        own_folders,
        words([
            "-O2",
            "-include",
            WEAK_MAIN.0,
            "-o",
            &format!("{OUT}/tests"),
        ]),
    ]
    .concat();
    let has_c_linkage = !is_c
        && files
            .iter()
            .any(|file| !is_framework_file(&file.path) && text(file).contains("extern \"C\""));
    for source in &sources {
        let language = if has_c_linkage && source.extension() == "c" {
            "c"
        } else {
            "none"
        };
        argv.extend(words(["-x", language, &format!("./{}", source.path)]));
    }
    argv.extend(words(["-x", "none"]));
    let libraries = custom
        .libraries
        .iter()
        .filter(|file| ["a", "o", "so"].contains(&file.extension()));
    argv.extend(
        objects
            .iter()
            .chain(libraries)
            .map(|file| format!("./{}", file.path)),
    );
    let teachers_headers = teachers.into_iter().filter(|file| !is_source(file));
    let mut files: Vec<File> = teachers_headers
        .chain([given, sources, objects, custom.libraries.clone()].concat())
        .collect();
    let mut flags = custom.flags.clone();
    if let Some(instrumentation) = custom.instrumentation {
        instrument::add_to(instrumentation, &mut files, &mut flags);
    }
    argv.extend(
        [
            flags,
            setup.libraries,
            words(["-Wl,--wrap=main", "-lm", "-pthread"]),
        ]
        .concat(),
    );
    let linked = copy.run(argv, &files)?;
    if !linked.succeeded {
        return copy.failure(&linked);
    }
    Ok(copy.product(
        words(["{build}/.salto/tests"]),
        within(".salto", &linked.files),
        &linked.log,
    ))
}

fn compile_tests(
    copy: &mut TestedCopy,
    argv: &[String],
    files: &[File],
    is_compiled: &dyn Fn(&File) -> bool,
) -> Result<Attempt, Error> {
    let tests = copy.tests;
    let mut all = Attempt::success();
    let is_wanted =
        |file: &&File| is_compiled(file) && !file.stem().to_lowercase().ends_with("_runner");
    for (index, source) in tests.files.iter().filter(is_wanted).enumerate() {
        let mut argv = [
            argv,
            &words([
                "-c",
                &format!("./{}", source.path),
                "-o",
                &format!("{OUT}/{index}.o"),
            ]),
        ]
        .concat();
        match tests.test_files().position(|file| file.path == source.path) {
            Some(number) if tests.framework == Framework::Unity => argv.extend(
                [
                    ("main", "main"),
                    ("setUp", "set_up"),
                    ("tearDown", "tear_down"),
                ]
                .map(|(old, new)| format!("-D{old}=salto_{new}_{number}")),
            ),
            Some(_) => {}
            None => argv.extend(words(["-include", WEAK_MAIN.0])),
        }
        let attempt = copy.run(argv, files)?;
        if !attempt.succeeded {
            return Ok(attempt);
        }
        all.files.extend(attempt.files);
    }
    Ok(all)
}
