//! Finds a variable that is read before it is set. valgrind shows that this happens, and the
//! compiler knows the variable's name.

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

/// Without valgrind's word, only a warning that the compiler is sure of counts.
pub(super) fn diagnosis(
    subject: &Subject,
    used_at: Option<(&str, usize)>,
    compiler_log: &str,
) -> Option<Diagnosis> {
    let found = regex!(r"(?m)^(.*?):(\d+):\d+: warning: (?:variable )?['‘]([^'’]+)['’] (is|may be) (?:used )?uninitialized").captures_iter(compiler_log);
    let warning = |parts: regex::Captures| {
        Some((
            subject.source(&parts[1])?,
            parts[2].parse::<usize>().ok()?,
            parts[3].to_owned(),
            &parts[4] == "is",
        ))
    };
    let warnings: Vec<_> = found.filter_map(warning).collect();
    let sure = warnings
        .iter()
        .filter(|(.., is_sure)| *is_sure)
        .min_by_key(|(_, line, ..)| *line);
    let on_that_line: Vec<_> = warnings
        .iter()
        .filter(|(path, line, ..)| used_at == Some((path, *line)))
        .collect();
    let (path, line, message) = match (&on_that_line[..], sure, used_at) {
        (&[(path, line, name, _)], ..) | (_, Some((path, line, name, _)), _) => {
            (*path, *line, format!("`{name}` is read before it is set"))
        }
        (_, None, used_at) => {
            let (path, line) = used_at?;
            let mut names: Vec<_> = warnings
                .iter()
                .map(|(_, _, name, _)| format!("`{name}`"))
                .collect();
            names.sort();
            names.dedup();
            let advice = if names.is_empty() {
                String::new()
            } else {
                format!("; look at {}", names.join(", "))
            };
            (
                path,
                line,
                format!("this depends on a value that was never set{advice}"),
            )
        }
    };
    Some(subject.sources.remark(path, line, message))
}
