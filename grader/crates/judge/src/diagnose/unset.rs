//! Finds a variable that is read before it is set. valgrind shows that this happens, and the
//! compiler knows the variable's name.

use std::collections::BTreeSet;

use salto_model::Diagnosis;

use super::Subject;

/// The submission's line at which valgrind first saw an unset value decide something.
pub(super) fn first_use<'a>(subject: &'a Subject, log: &str) -> Option<(&'a str, usize)> {
    let reports = regex!(r"(?m)^==\d+== \S.*uninitialised.*\n((?:==\d+== +(?:at|by) .*\n)+)")
        .captures_iter(log);
    reports
        .filter_map(|report| report.get(1))
        .find_map(|trace| {
            let mut frames = regex!(r"(?m)\((/[^()]*):(\d+)\)$").captures_iter(trace.as_str());
            frames.find_map(|parts| Some((subject.source(&parts[1])?, parts[2].parse().ok()?)))
        })
}

/// A compiler's warning that a variable is, or may be, read before it is set.
struct Warning<'a> {
    place: (&'a str, usize),
    variable: &'a str,
    is_certain: bool,
}

fn warnings<'a>(subject: &'a Subject, compiler_log: &'a str) -> Vec<Warning<'a>> {
    let pattern = regex!(
        r"(?m)^(.*?):(\d+):\d+: warning: (?:variable )?['‘]([^'’]+)['’] (is|may be) (?:used )?uninitialized"
    );
    let found = pattern.captures_iter(compiler_log).filter_map(|parts| {
        let (_, [path, line, variable, verb]) = parts.extract();
        Some(Warning {
            place: (subject.source(path)?, line.parse().ok()?),
            variable,
            is_certain: verb == "is",
        })
    });
    found.collect()
}

/// `used_at` is what valgrind found. Without that, only a warning that is certain counts.
pub(super) fn diagnosis(
    subject: &Subject,
    used_at: Option<(&str, usize)>,
    compiler_log: &str,
) -> Option<Diagnosis> {
    let warnings = warnings(subject, compiler_log);
    let on_that_line: Vec<_> = (warnings.iter())
        .filter(|warning| used_at == Some(warning.place))
        .collect();
    let certain = warnings.iter().filter(|warning| warning.is_certain);
    let cause = match on_that_line[..] {
        [only] => Some(only),
        _ => certain.min_by_key(|warning| warning.place.1),
    };
    let mut message = "this depends on a value that was never set".to_owned();
    if let Some(Warning { variable, .. }) = cause {
        message = format!("`{variable}` is read before it is set");
    } else if !warnings.is_empty() {
        let names: BTreeSet<_> = warnings.iter().map(|warning| warning.variable).collect();
        message += &format!("; look at `{}`", Vec::from_iter(names).join("`, `"));
    }
    let (path, line) = cause.map(|warning| warning.place).or(used_at)?;
    Some(subject.sources.remark(path, line, message))
}
