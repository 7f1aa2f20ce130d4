//! Looks into a problem's files for what would make every verdict wrong without anyone noticing.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::Path;

use salto_files::{decode, legacy_sample};
use salto_languages::Outline;
use salto_model::{ByteSize, Checker, Content, Problem, Suite, WarningKind};

use crate::error::{Error, Result};
use crate::package::Package;

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
const LFS_POINTER_SIZES: std::ops::Range<u64> = 100..1024;
/// The smallest test files are searched whole for a legacy encoding, up to this total. Of the
/// others only the start is, so that large suites still load at once.
const SEARCHED_WHOLE: ByteSize = ByteSize::mib(16);
const SEARCHED_START: ByteSize = ByteSize::kib(16);

pub(crate) fn check(package: &Package, problem: &mut Problem) -> Result<()> {
    refuse_lfs_pointers(package)?;
    let suite = &mut problem.suite;
    if !suite.raw {
        suite.encoding = legacy_encoding(package, suite);
    }
    if !suite.raw && suite.interactor.is_none() {
        let inputs = suite.cases.iter().filter_map(|case| case.input.path());
        for input in inputs.filter(|input| lacks_final_newline(input)) {
            package.warn(input, WarningKind::NoFinalNewline);
        }
    }
    warn_of_unit_tests_never_run(package, suite);
    let checks_nothing = |case: &salto_model::Case| {
        case.answer.exists()
            && case.answer.size() == 0
            && case.expected == salto_model::Expected::default()
    };
    if matches!(suite.checker, Some(Checker::Compare(_)))
        && !package.options.allow_missing_data
        && suite.cases.iter().all(checks_nothing)
    {
        package.warn(&package.root, WarningKind::AllAnswersEmpty);
    }
    Ok(())
}

fn refuse_lfs_pointers(package: &Package) -> Result<()> {
    let is_pointer = |path: &Path| {
        (path.metadata()).is_ok_and(|about| LFS_POINTER_SIZES.contains(&about.len()))
            && fs::read(path).is_ok_and(|bytes| bytes.starts_with(LFS_POINTER))
    };
    let used = package.used.paths().into_iter();
    let mut pointers: Vec<_> = used.filter(|path| is_pointer(path)).collect();
    pointers.sort_by_key(|path| {
        (
            path.with_extension(""),
            path.extension() != Some("in".as_ref()),
        )
    });
    let Some((first, others)) = pointers.split_first() else {
        return Ok(());
    };
    let also = match others {
        [] => String::new(),
        [other] => format!(", and so is {}", other.display()),
        _ => format!(", and so are {} more files", others.len()),
    };
    let cause = format!("a Git LFS pointer in place of the data{also}; run `git lfs pull`");
    Err(Error::invalid(first, cause))
}

/// The encoding that `salto.yaml` states, or else the one that is detected from all test files
/// together, so that an input and its answer are read alike.
fn legacy_encoding(package: &Package, suite: &Suite) -> Option<String> {
    if let Some(stated) = package.settings.encoding {
        let is_legacy = stated.0.is_ascii_compatible() && stated.0.name() != "UTF-8";
        return is_legacy.then(|| stated.0.name().into());
    }
    let files = suite
        .cases
        .iter()
        .flat_map(|case| [&case.input, &case.answer]);
    let mut files: Vec<(u64, &Content)> = files.map(|file| (file.size(), file)).collect();
    files.sort_by_key(|(size, file)| (*size, file.path()));
    let (mut searched, mut samples, mut legacy) = (0, Vec::new(), Vec::new());
    for (size, file) in files.into_iter().filter(|(size, _)| *size > 0) {
        searched += size;
        let limit = if searched <= SEARCHED_WHOLE.0 {
            u64::MAX
        } else {
            SEARCHED_START.0
        };
        // A file that cannot be read is reported when it is needed.
        if let Ok(Some(sample)) = legacy_sample(file, limit) {
            samples.extend(sample.into_iter().chain(*b"\n"));
            legacy.push(file.path().unwrap_or(&package.root));
        }
    }
    let name = (!legacy.is_empty()).then(|| decode(&samples, None).encoding.name())?;
    legacy.sort();
    for path in legacy {
        package.warn(path, WarningKind::LegacyEncoding(name.into()));
    }
    Some(name.into())
}

/// Whether the file at `path` is text whose last line has no line end.
fn lacks_final_newline(path: &Path) -> bool {
    let mut buffer = [0; 256];
    let count = File::open(path).and_then(|file| {
        let start = file.metadata()?.len().saturating_sub(buffer.len() as u64);
        file.read_at(&mut buffer, start)
    });
    let end = decode(&buffer[..count.unwrap_or(0)], None).text;
    let end = end.trim_end_matches('\x1a');
    !end.is_empty() && !end.ends_with(['\n', '\r']) && !end.contains('\0')
}

/// Warns of included unit tests that no other included file can start.
fn warn_of_unit_tests_never_run(package: &Package, suite: &Suite) {
    for files in suite.includes.values() {
        let outline = |file: &salto_model::SourceFile| {
            let name = file.path.to_string_lossy();
            package.language_of(&file.path)?;
            Outline::new(
                &package.options.languages,
                &name,
                &file.content.read().ok()?,
            )
        };
        let outlines: Vec<_> = files
            .iter()
            .filter_map(|file| Some((file, outline(file)?)))
            .collect();
        if outlines.iter().all(|(_, outline)| outline.is_unit_test()) {
            for (file, _) in outlines {
                let path = file.content.path().unwrap_or(&file.path);
                package.warn(path, WarningKind::UnitTestsNeverRun);
            }
        }
    }
}
