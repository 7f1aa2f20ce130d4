//! The samples of any format, as the listed cases of the public copy.

use std::path::{Path, PathBuf};

use salto_files::ReadText;
use salto_model::{
    CallResult, Case, Comparison, Content, ExpectedStatus, Invocation, Matcher, Output, Pattern,
    SourceFile, Tokens,
};

use super::CopyBuilder;
use super::settings::as_setting;
use crate::error::{At, Result};
use crate::patterns;
use crate::yaml::{list, scalar};

const OTHER_ANSWERS: &str =
    "This copy knows one right answer. The real grader may accept others too.";

/// Adds the samples, and returns how many they are.
pub(super) fn add(copy: &mut CopyBuilder, accepts_all_answers: bool) -> Result<usize> {
    let suite = copy.suite;
    let runs_alone = |case: &&Case| {
        use Invocation::{Call, Program, Shell};
        matches!(case.invocation, Program | Shell(_) | Call { .. })
    };
    let mut written = Vec::new();
    for case in suite
        .cases
        .iter()
        .filter(|case| case.sample)
        .filter(runs_alone)
    {
        let folder = Path::new("samples").join((written.len() + 1).to_string());
        let mut writer = Writer {
            copy,
            case,
            folder,
            expected: 0,
        };
        match writer.keys(accepts_all_answers)? {
            Some(keys) => written.push(format!("  - {}", keys.join("\n    "))),
            None => {
                let folder = writer.folder;
                copy.files.retain(|path, _| !path.starts_with(&folder));
                copy.note(format!(
                    "`{}` is left out: salto.yaml cannot say what it expects",
                    case.name
                ));
            }
        }
    }
    if !written.is_empty() {
        copy.yaml.push(format!("cases:\n{}", written.join("\n")));
    }
    Ok(written.len())
}

struct Writer<'d, 'a> {
    copy: &'d mut CopyBuilder<'a>,
    case: &'a Case,
    /// Where the case's files go.
    folder: PathBuf,
    /// How many expected files it has so far.
    expected: usize,
}

impl Writer<'_, '_> {
    /// The case's `key: value` lines; `None` if some expectation has no such form.
    fn keys(&mut self, accepts_all_answers: bool) -> Result<Option<Vec<String>>> {
        let case = self.case;
        let mut keys = vec![
            format!("name: {}", scalar(&case.name, true)),
            "sample: true".into(),
        ];
        keys.extend((!case.args.is_empty()).then(|| format!("args: {}", list(&case.args))));
        let mut stdout = Vec::new();
        if let Invocation::Call { stdin } = &case.invocation {
            keys.extend(call(case)?);
            keys.extend((!stdin.is_empty()).then(|| format!("stdin: {}", scalar(stdin, true))));
        } else {
            if let Invocation::Shell(command) = &case.invocation {
                keys.push(format!("run: {}", scalar(command, true)));
            }
            if case.input.size() > 0 {
                keys.push(format!(
                    "stdin: {{file: {}}}",
                    self.put("input.txt", &case.input)?
                ));
            }
            if case.expected.checks_answer {
                stdout.push(format!(
                    "{{file: {}}}",
                    self.put("answer.txt", &case.answer)?
                ));
            }
            keys.extend(match case.expected.exit_status {
                ExpectedStatus::Unstated => None,
                ExpectedStatus::Exactly(status) => Some(format!("exit: {status}")),
                ExpectedStatus::NonZero => Some("exit: nonzero".into()),
                ExpectedStatus::Any | ExpectedStatus::Suffices(_) => Some("exit: any".into()),
            });
        }
        let (mut stderr, mut written) = (Vec::new(), Vec::new());
        for (output, matcher) in &case.expected.outputs {
            let Some(form) = self.expectation(matcher)? else {
                return Ok(None);
            };
            match output {
                Output::Stdout | Output::Terminal => stdout.push(form),
                Output::Stderr => stderr.push(form),
                Output::File(path) => written.push(format!(
                    "{}: {form}",
                    scalar(&path.to_string_lossy(), false)
                )),
            }
        }
        for (key, forms) in [("stdout", stdout), ("stderr", stderr)] {
            match &forms[..] {
                [] => {}
                [form] => keys.push(format!("{key}: {form}")),
                _ => keys.push(format!("{key}: [{}]", forms.join(", "))),
            }
        }
        keys.extend(
            (!written.is_empty()).then(|| format!("output_files: {{{}}}", written.join(", "))),
        );
        keys.extend(self.files()?);
        let comparison = case.comparison.as_ref().and_then(as_setting);
        keys.extend(comparison.map(|words| format!("compare: {words}")));
        keys.extend(
            case.time_limit
                .map(|limit| format!("time_limit: {}", limit.as_secs_f64())),
        );
        let hints = case
            .hint
            .as_deref()
            .into_iter()
            .chain((!accepts_all_answers).then_some(OTHER_ANSWERS));
        let hint = hints.collect::<Vec<_>>().join("\n");
        keys.extend((!hint.is_empty()).then(|| format!("hint: {}", scalar(&hint, true))));
        Ok(Some(keys))
    }

    fn put(&mut self, name: &str, content: &Content) -> Result<String> {
        let path = self.folder.join(name);
        let file = SourceFile {
            path: path.clone(),
            content: content.clone(),
            executable: false,
        };
        self.copy.put(path, file)
    }

    /// The `files` key. Each file is stored once, however many samples get it.
    fn files(&mut self) -> Result<Option<String>> {
        let mut items = Vec::new();
        for file in &self.case.files {
            if let Some(reason) = self.copy.secrets.reason_in_sample(file) {
                self.copy
                    .note(format!("{} is left out: {reason}", file.path.display()));
                continue;
            }
            let name = scalar(&file.path.to_string_lossy(), false);
            self.copy.given.insert(file.path.clone());
            // Only a file that is named by its path keeps its execute bit.
            if file.executable {
                items.push(self.copy.put(file.path.clone(), file.clone())?);
                continue;
            }
            let shared = Path::new("samples/files").join(&file.path);
            let is_free = self
                .copy
                .files
                .get(&shared)
                .is_none_or(|own| own.content == file.content);
            let path = if is_free {
                shared
            } else {
                self.folder.join("files").join(&file.path)
            };
            items.push(format!(
                "{{{name}: {{file: {}}}}}",
                self.copy.put(path, file.clone())?
            ));
        }
        Ok((!items.is_empty()).then(|| format!("files: [{}]", items.join(", "))))
    }

    /// `matcher` as a YAML map, or a list of them.
    fn expectation(&mut self, matcher: &Matcher) -> Result<Option<String>> {
        let compare = |comparison: Option<&Comparison>| {
            let words = comparison.and_then(as_setting);
            words
                .map(|words| format!(", compare: {words}"))
                .unwrap_or_default()
        };
        Ok(match matcher {
            Matcher::Equals {
                content,
                comparison,
            } => {
                self.expected += 1;
                let file = self.put(&format!("expected-{}", self.expected), content)?;
                Some(format!("{{file: {file}{}}}", compare(comparison.as_ref())))
            }
            Matcher::Contains(pattern) => {
                as_text("contains", pattern).or_else(|| Some(as_regex(pattern)))
            }
            Matcher::NotContains(pattern) => as_text("not_contains", pattern),
            Matcher::Numbers { numbers, tolerance } => {
                let tokens = tolerance.map(|_| Tokens {
                    tolerance: *tolerance,
                    ..Tokens::default()
                });
                let compare = compare(tokens.map(Comparison::Tokens).as_ref());
                Some(format!("{{numbers: {}{compare}}}", list(numbers)))
            }
            Matcher::VplNumbers { .. } => None,
            Matcher::AnyOf(all) | Matcher::AllOf(all) => {
                let forms = all.iter().map(|own| self.expectation(own));
                let forms: Option<Vec<String>> = forms.collect::<Result<_>>()?;
                forms.map(|forms| match matcher {
                    Matcher::AnyOf(_) => format!("{{any_of: [{}]}}", forms.join(", ")),
                    // A list may not stand in a list, so a single alternative wraps it.
                    _ => format!("{{any_of: [[{}]]}}", forms.join(", ")),
                })
            }
        })
    }
}

/// The keys `setup`, `call`, and `returns` or `raises`.
fn call(case: &Case) -> Result<Vec<String>> {
    let text = |content: &Content| {
        let bytes = content.read_text().at(Path::new(&case.name))?;
        Ok::<_, crate::Error>(String::from_utf8_lossy(&bytes).trim_end().to_owned())
    };
    let input = text(&case.input)?;
    let (setup, call) = input.rsplit_once('\n').unwrap_or(("", &input));
    let mut keys =
        Vec::from_iter((!setup.is_empty()).then(|| format!("setup: {}", scalar(setup, true))));
    keys.push(format!("call: {}", scalar(call, true)));
    if case.expected.checks_answer {
        keys.extend(match CallResult::parse(&text(&case.answer)?) {
            CallResult::Returns(value) => Some(format!("returns: {}", scalar(value, false))),
            CallResult::Raises { names, .. } => names
                .split(' ')
                .next()
                .map(|class| format!("raises: {}", scalar(class, false))),
            CallResult::NotCalled { .. } | CallResult::NoSuchFunction => None,
        });
    }
    Ok(keys)
}

/// `pattern` under `key`, if it stands for plain text.
fn as_text(key: &str, pattern: &Pattern) -> Option<String> {
    let escaped = pattern.regex.strip_prefix("(?i)");
    let ignore_case = escaped.is_some();
    let (mut letters, mut text) = (escaped.unwrap_or(&pattern.regex).chars(), String::new());
    while let Some(letter) = letters.next() {
        text.push(if letter == '\\' {
            letters.next()?
        } else {
            letter
        });
    }
    let is_same =
        !text.is_empty() && patterns::text(&text, ignore_case).ok()?.regex == pattern.regex;
    let flag = if ignore_case {
        ", ignore_case: true"
    } else {
        ""
    };
    is_same.then(|| format!("{{{key}: {}{flag}}}", scalar(&text, true)))
}

/// The key `regex` makes `^` and `$` match at every line, which this undoes if need be.
fn as_regex(pattern: &Pattern) -> String {
    let regex = match (
        pattern.regex.strip_prefix("(?m)"),
        pattern.regex.strip_prefix("(?mi)"),
    ) {
        (Some(regex), _) => regex.to_owned(),
        (_, Some(regex)) => format!("(?i){regex}"),
        _ => format!("(?-m){}", pattern.regex),
    };
    format!("{{regex: {}}}", scalar(&regex, true))
}
