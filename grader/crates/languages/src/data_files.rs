//! Chooses the files of a program that its runs find in their working folder.

use std::collections::BTreeSet;

use salto_model::{BuildNote, ByteSize, Case, Invocation, Output, Suite};
use serde::Serialize;

use crate::file::{File, Origin};
use crate::function::Calls;
use crate::working_copy::{Repairs, WorkingCopy};
use crate::{Syntax, repair};

/// A program's own data files are copied for every run, so they are limited.
const MOST_FILES: usize = 32;
const MOST_SIZE: ByteSize = ByteSize::mib(16);

/// What a problem's cases use beside the standard streams.
#[derive(Debug, Default, Serialize)]
pub(crate) struct CaseExtras {
    pub files: BTreeSet<String>,
    /// The files that a run is expected to write.
    pub output_files: BTreeSet<String>,
    /// Whether a case has arguments, or a shell command that may pass some.
    pub has_arguments: bool,
    pub calls: Option<Calls>,
}

impl CaseExtras {
    pub fn of(suite: &Suite) -> Self {
        let files = suite.cases.iter().flat_map(|case| &case.files);
        let may_have_arguments =
            |case: &Case| !case.args.is_empty() || matches!(case.invocation, Invocation::Shell(_));
        Self {
            output_files: expected_outputs(suite),
            files: files
                .map(|file| file.path.to_string_lossy().into_owned())
                .collect(),
            calls: Calls::of(suite),
            has_arguments: suite.cases.iter().any(may_have_arguments),
        }
    }
}

/// The paths of the files that the cases of `suite` expect a run to write.
pub(crate) fn expected_outputs(suite: &Suite) -> BTreeSet<String> {
    let outputs = suite.cases.iter().flat_map(|case| &case.expected.outputs);
    let paths = outputs.filter_map(|(output, _)| match output {
        Output::File(path) => Some(path.to_string_lossy().into_owned()),
        _ => None,
    });
    paths.collect()
}

/// Fills in `copy.data`: the package's included data, the program's own data other than its
/// author's test input, and the scripts that other scripts load by their path.
pub(crate) fn choose(copy: &mut WorkingCopy) {
    let is_wanted = |file: &&File| match file.origin {
        _ if copy.case_extras.files.contains(&file.path) => false,
        _ if copy.is_code(file) => is_loaded_by_path(copy, file),
        _ if copy.repairs == Repairs::Packaging => false,
        Origin::Package => true,
        Origin::Program => {
            !(file.is_elf()
                || copy.repairs == Repairs::All && repair::is_test_input_name(file.name()))
        }
        Origin::Generated => false,
    };
    let (included, own): (Vec<&File>, Vec<&File>) = copy
        .files
        .iter()
        .filter(is_wanted)
        .partition(|file| file.origin == Origin::Package);
    let (mut data, note) = within_limits(own);
    data.extend(included.iter().map(|file| file.path.clone()));
    copy.data = data;
    copy.notes.extend(note);
}

/// As by `source ./lib.sh` or `exec(open("lib.py").read())`, which look in the working folder.
fn is_loaded_by_path(copy: &WorkingCopy, file: &File) -> bool {
    let is_script = copy
        .language
        .run
        .as_ref()
        .is_some_and(|run| run.mentions("main"));
    let is_named = || {
        copy.all_code()
            .into_iter()
            .any(|index| copy.code(index).contains(file.name()))
    };
    is_script && file.path != copy.main && (copy.language.syntax == Syntax::Shell || is_named())
}

/// The paths of those `files` that fit, and a note on the rest.
pub(crate) fn within_limits(files: Vec<&File>) -> (Vec<String>, Option<BuildNote>) {
    let (mut kept, mut left_out, mut size) = (Vec::new(), Vec::new(), 0);
    for file in files {
        let total = size + file.bytes().len() as u64;
        if kept.len() < MOST_FILES && total <= MOST_SIZE.0 {
            size = total;
            kept.push(file.path.clone());
        } else {
            left_out.push(file);
        }
    }
    let note = left_out.first().map(|first| BuildNote::DataLeftOut {
        first: first.path.clone(),
        others: left_out.len() - 1,
        most_files: MOST_FILES,
        most_size: MOST_SIZE,
    });
    (kept, note)
}
