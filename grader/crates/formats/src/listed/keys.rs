//! The keys of a listed case, an expectation, `unit_tests` and a check. Their readers and the JSON
//! Schema share them.

/// A key, the form of its value, and what it means.
pub(crate) type Key = (&'static str, Form, &'static str);

/// The form of a key's value.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Text,
    Texts,
    Number,
    NumbersByPattern,
    Flag,
    Input,
    Files,
    Expectation,
    Expectations,
    ExpectationsByFile,
    Any,
}

#[rustfmt::skip]
pub(crate) const CASE: &[Key] = &[
    ("name", Form::Text, "What reports call the case. Students see it, even if the case is secret."),
    ("args", Form::Texts, "The program's arguments."),
    ("stdin", Form::Input, "Standard input: text, or `{file: PATH}`."),
    ("files", Form::Files, "Files in the program's working folder."),
    ("run", Form::Text, "A shell command, in which `{program}` starts the submission."),
    ("call", Form::Text, "A function call, such as `median([3, 1, 2])`."),
    ("setup", Form::Texts, "Statements that come before the call."),
    ("stdout", Form::Expectation, "The expected standard output."),
    ("stderr", Form::Expectation, "The expected standard error."),
    ("exit", Form::Text, "The expected exit status: 0 to 255, `nonzero` or `any`."),
    ("output_files", Form::ExpectationsByFile, "The files that the program must write."),
    ("returns", Form::Any, "The call's result, as a Python literal or in YAML."),
    ("raises", Form::Text, "The class of the exception that the call must raise."),
    ("compare", Form::Texts, "How this case's output is compared."),
    ("time_limit", Form::Text, "This case's time limit, in seconds."),
    ("sample", Form::Flag, "Whether students see the case's data."),
    ("hint", Form::Text, "Advice for whoever fails the case."),
    ("points", Form::Number, "What the case is worth."),
    ("group", Form::Text, "The group that it is scored in."),
    ("extra", Form::Flag, "It earns its points without raising the maximum."),
];

#[rustfmt::skip]
pub(crate) const EXPECTATION: &[Key] = &[
    ("text", Form::Text, "The output is this text."),
    ("file", Form::Text, "The output is that of this file of the problem."),
    ("contains", Form::Texts, "The output holds each of these texts."),
    ("not_contains", Form::Texts, "The output holds none of these texts."),
    ("regex", Form::Texts, "The output holds a match of each. `^` and `$` match at every line."),
    ("numbers", Form::Texts, "The output's numbers are these, whatever words surround them."),
    ("any_of", Form::Expectations, "One of these expectations holds."),
    ("ignore_case", Form::Flag, "Capital and small letters are the same."),
    ("compare", Form::Texts, "How `text`, `file` or `numbers` is compared."),
];

#[rustfmt::skip]
pub(crate) const UNIT_TESTS: &[Key] = &[
    ("framework", Form::Text, "unittest, pytest, junit, catch2, gtest, doctest, unity, node or cargo."),
    ("files", Form::Texts, "The tests and their helpers: files, folders or patterns."),
    ("points", Form::NumbersByPattern, "What the tests that fit each pattern are worth."),
    ("visible", Form::Texts, "The patterns whose failure messages students see."),
    ("run_disabled", Form::Flag, "Whether tests that are marked as disabled run too."),
    ("command", Form::Text, "A shell command that runs the tests of any other framework."),
    ("report", Form::Text, "The JUnit XML or TAP file that `command` leaves."),
];

#[rustfmt::skip]
pub(crate) const CHECK: &[Key] = &[
    ("memory", Form::Text, "`clean`: the program has no memory errors or leaks."),
    ("forbid", Form::Texts, "Calls, imports or constructs that the program must not use."),
    ("require", Form::Texts, "Calls, imports or constructs that it must use."),
    ("run", Form::Text, "A shell command that must succeed, in which `{sources}` is the sources."),
    ("name", Form::Text, "What reports call the check."),
    ("points", Form::Number, "What it is worth."),
    ("hint", Form::Text, "Advice for whoever fails it."),
    ("group", Form::Text, "The group that it is scored in."),
    ("extra", Form::Flag, "It earns its points without raising the maximum."),
    ("files", Form::Files, "Files in the working folder of `run`."),
];

pub(crate) fn names(keys: &[Key]) -> Vec<&'static str> {
    keys.iter().map(|(name, ..)| *name).collect()
}
