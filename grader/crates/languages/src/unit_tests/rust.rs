//! A crate's integration tests, compiled as `cargo test` would, but directly with `rustc`.

use super::native::report_header;
use super::{TestedCopy, list, text, within, words};
use crate::Error;
use crate::compile::{OUT, capped};
use crate::file::File;
use crate::stored::{Product, Record};

const ROOT: &str = "src/lib.rs";

/// The name by which the tests know the submission's crate.
fn crate_name(copy: &TestedCopy, manifest: &str) -> String {
    let stated = [
        regex!(r#"\[lib\][^\[]*\bname\s*=\s*"([^"]+)""#),
        regex!(r#"\[package\][^\[]*\bname\s*=\s*"([^"]+)""#),
    ];
    let stated = stated
        .into_iter()
        .find_map(|pattern| Some(pattern.captures(manifest)?[1].replace('-', "_")));
    let used = |file: &File| {
        let source = list::uncommented(file);
        let mut names = regex!(r"\b(?:use|extern crate)\s+(\w+)")
            .captures_iter(&source)
            .map(|parts| parts[1].to_owned());
        names.find(|name| {
            !["std", "core", "alloc", "crate", "super", "self"].contains(&name.as_str())
                && !source.contains(&format!("mod {name}"))
        })
    };
    stated
        .or_else(|| copy.tests.test_files().find_map(used))
        .unwrap_or_else(|| "solution".into())
}

pub(super) fn build(copy: &mut TestedCopy) -> Result<Product, Error> {
    let tests = copy.tests;
    let manifest = tests
        .files
        .iter()
        .find(|file| file.name() == "Cargo.toml")
        .map(text)
        .unwrap_or_default();
    if regex!(r"(?m)^\[(?:dev-)?dependencies(?:\.|\]\s*(?:#.*\s*)*\w)").is_match(&manifest) {
        return Err(Error::BrokenTests("Cargo.toml names other crates, which need the network; vendor them, and run cargo with `command` and `report`".into()));
    }
    let edition = regex!(r#"edition\s*=\s*"(\d+)""#)
        .captures(&manifest)
        .map_or("2021".to_owned(), |parts| parts[1].to_owned());
    let name = crate_name(copy, &manifest);
    copy.place(vec![ROOT.into()]);
    let mut rustc = words([
        &copy.tool("rustc"),
        "--edition",
        &edition,
        &format!("-Clinker={}", copy.tool("gcc")),
    ]);
    rustc.extend_from_slice(&copy.inputs.custom.flags);

    let own = copy.own.clone();
    let library = copy.run(
        [
            rustc.clone(),
            words([
                "--crate-type=rlib",
                "--crate-name",
                &name,
                "--out-dir",
                OUT,
                ROOT,
            ]),
        ]
        .concat(),
        &own,
    )?;
    if !library.succeeded {
        let record = Record {
            log: capped(&library.log),
            ..Record::default()
        };
        return Ok(Product {
            record,
            files: Vec::new(),
            is_provisional: library.may_be_hosts_fault,
        });
    }
    let files = [tests.files.clone(), within(".salto", &library.files)].concat();
    let (mut argv, mut built) = (words(["{build}/.salto/libtest"]), driver(copy)?);
    for (index, (file, prefix)) in list::prefixes(tests.test_files().collect())
        .into_iter()
        .enumerate()
    {
        let (library, program) = (
            format!("{name}=.salto/lib{name}.rlib"),
            format!("{OUT}/{index}"),
        );
        let own = words([
            "--test",
            "--crate-name=tests",
            "-Awarnings",
            "--error-format=short",
            "-Cstrip=symbols",
            "--extern",
            &library,
            "-o",
            &program,
            &format!("./{}", file.path),
        ]);
        let attempt = copy.run([rustc.clone(), own].concat(), &files)?;
        if !attempt.succeeded {
            return copy.failure(&attempt);
        }
        built.extend(attempt.files);
        argv.extend([prefix, format!("{{build}}/.salto/{index}")]);
    }
    Ok(copy.product(argv, within(".salto", &built), &library.log))
}

fn driver(copy: &mut TestedCopy) -> Result<Vec<File>, Error> {
    let files = [
        File::generated(".salto/libtest.c", include_str!("drivers/libtest.c")),
        report_header(),
    ];
    let argv = words([
        &copy.tool("gcc"),
        "-w",
        ".salto/libtest.c",
        "-o",
        &format!("{OUT}/libtest"),
    ]);
    let attempt = copy.once(copy.key("libtest driver", &()), |copy| {
        copy.run(argv, &files)
    })?;
    match attempt.succeeded {
        true => Ok(attempt.files),
        false => Err(Error::BrokenCompiler {
            language: "C".into(),
            log: capped(&attempt.log),
        }),
    }
}
