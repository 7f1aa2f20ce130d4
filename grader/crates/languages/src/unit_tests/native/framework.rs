//! Finds a C or C++ test framework, and compiles it with salto's driver.

use std::collections::BTreeSet;

use salto_model::Framework;

use super::{SHIMS, includes, report_header};
use crate::Error;
use crate::compile::{OUT, capped};
use crate::file::File;
use crate::unit_tests::files::is_framework_file;
use crate::unit_tests::{TestedCopy, installed, list, words};

/// A framework as the compiler gets it.
#[derive(Default)]
pub(super) struct Setup {
    /// Its own source, and salto's driver.
    driver: Vec<File>,
    driver_flags: Vec<String>,
    /// Headers that lead from the names that the tests use to the copy that there is.
    pub shims: Vec<File>,
    pub libraries: Vec<String>,
}

pub(super) fn unity(copy: &TestedCopy) -> Result<Setup, Error> {
    let source = copy.tests.files.iter().find(|file| file.name() == "unity.c").ok_or_else(|| {
        Error::BrokenTests("Unity has no package to install; put unity.c, unity.h and unity_internals.h in the problem's folder".into())
    })?;
    let line = |(number, prefix): (usize, String)| format!("SALTO_FILE({number}, {prefix:?})\n");
    let list: String = list::prefixes(copy.tests.test_files().collect())
        .into_iter()
        .map(|(_, prefix)| prefix)
        .enumerate()
        .map(line)
        .collect();
    Ok(Setup {
        driver: vec![
            File::generated(".salto/driver.c", include_str!("../drivers/unity.c")),
            File::generated(".salto/files.h", list),
        ],
        driver_flags: vec![
            format!("-DSALTO_UNITY=\"../{}\"", source.path),
            "-D_GNU_SOURCE".into(),
        ],
        ..Setup::default()
    })
}

pub(super) fn cpp(copy: &TestedCopy) -> Result<Setup, Error> {
    let (framework, files) = (&copy.tests.framework, &copy.tests.files);
    let is_vendored = |file: &&File| {
        ["catch.hpp", "catch_amalgamated.hpp", "doctest.h"].contains(&file.name())
            && file.bytes().len() > 10_000
    };
    let vendored = files
        .iter()
        .find(is_vendored)
        .filter(|_| *framework != Framework::Gtest);
    let header = |up: &str| {
        vendored.map_or_else(
            || installed::header(framework),
            |file| Ok(format!("{up}{}", file.path)),
        )
    };
    let main_header = header("../")?;
    let mut setup = Setup {
        driver: vec![File::generated(
            ".salto/driver.cpp",
            include_str!("../drivers/frameworks.cpp"),
        )],
        driver_flags: vec![
            format!("-DSALTO_{}", framework.name().to_uppercase()),
            format!(
                "-DSALTO_HEADER=\"{}\"",
                main_header.replace("amalgamated.hpp", "amalgamated.cpp")
            ),
            "-DCATCH_AMALGAMATED_CUSTOM_MAIN".into(),
        ],
        ..Setup::default()
    };
    if copy
        .tests
        .test_files()
        .any(|file| regex!(r"(?m)^\s*int\s+main\s*\(").is_match(&list::uncommented(file)))
    {
        setup.driver_flags.push("-DSALTO_MAIN".into());
    }
    let included: BTreeSet<String> = files
        .iter()
        .flat_map(includes)
        .map(|(_, path)| path)
        .collect();
    if *framework == Framework::Gtest {
        setup.libraries.extend(
            included
                .iter()
                .any(|path| path.contains("gmock"))
                .then(|| "-lgmock".into()),
        );
        setup.libraries.push("-lgtest".into());
        return Ok(setup);
    }
    setup.libraries.extend(
        main_header
            .ends_with("catch_all.hpp")
            .then(|| "-lCatch2".into()),
    );
    let aliases = match main_header.as_str() {
        name if name.ends_with("doctest.h") => "",
        name if name.ends_with("catch.hpp") => "namespace Catch { using Detail::Approx; }\n",
        _ => "using Catch::Approx;\n",
    };
    let is_frameworks =
        |path: &&String| regex!(r"^(?:\w+/)*(?:catch\w*\.hpp|doctest\.h)$").is_match(path);
    for path in included.iter().filter(is_frameworks) {
        let up = "../".repeat(2 + path.matches('/').count());
        setup.shims.push(File::generated(
            &format!("{SHIMS}/{path}"),
            format!("#include \"{}\"\n{aliases}", header(&up)?),
        ));
    }
    Ok(setup)
}

pub(super) fn compile_framework(
    copy: &mut TestedCopy,
    setup: &Setup,
    shared: &[String],
) -> Result<Vec<File>, Error> {
    let vendored = copy
        .tests
        .files
        .iter()
        .filter(|file| is_framework_file(&file.path))
        .cloned();
    let files: Vec<File> = vendored
        .chain(setup.driver.clone())
        .chain([report_header()])
        .collect();
    // Its header is named by its path, so other problems with other folders can share it.
    let is_kept =
        |word: &&String| !word.starts_with("-I./") || copy.tests.framework == Framework::Unity;
    let mut argv: Vec<String> = shared
        .iter()
        .filter(is_kept)
        .chain(&setup.driver_flags)
        .cloned()
        .collect();
    argv.extend(words([
        "-O0",
        "-g0",
        "-w",
        "-c",
        &setup.driver[0].path,
        "-o",
        &format!("{OUT}/framework.o"),
    ]));
    let attempt = copy.once(copy.key("test framework", &(&argv, &files)), |copy| {
        copy.run(argv.clone(), &files)
    })?;
    match attempt.succeeded {
        true => Ok(attempt.files),
        false => Err(Error::BrokenTests(format!(
            "their framework does not compile:\n{}",
            capped(&attempt.log)
        ))),
    }
}
