//! How a case starts the program and what it expects, in words, for those who may see its data.

use salto_model::{Case, Content, ExpectedStatus, Invocation, Matcher};

/// The command line of `case`, unless it is just the program.
pub(crate) fn command_line(case: &Case) -> Option<String> {
    let quoter = shlex::Quoter::new().allow_nul(true);
    let words = ["program"]
        .into_iter()
        .chain(case.args.iter().map(String::as_str));
    let program = quoter.join(words).ok()?;
    match &case.invocation {
        Invocation::Shell(script) => Some(script.replace("{program}", &program)),
        _ => (!case.args.is_empty()).then_some(program),
    }
}

/// What `case` expects besides its answer, each as a heading and a text. `read` gives a file's text.
pub(crate) fn expectations(
    case: &Case,
    read: &dyn Fn(&Content) -> String,
) -> Vec<(String, String)> {
    let outputs = case.expected.outputs.iter();
    let mut all: Vec<_> = outputs
        .map(|(output, matcher)| (output.to_string(), in_words(matcher, read)))
        .collect();
    if !matches!(
        case.expected.exit_status,
        ExpectedStatus::Unstated | ExpectedStatus::Any
    ) {
        all.push(("exit status".into(), case.expected.exit_status.to_string()));
    }
    all
}

fn in_words(matcher: &Matcher, read: &dyn Fn(&Content) -> String) -> String {
    let joined = |all: &[Matcher], word: &str| {
        let mut parts: Vec<_> = all
            .iter()
            .map(|own| in_words(own, read).trim_end().to_owned())
            .collect();
        parts.dedup();
        parts.join(word)
    };
    let numbers = |numbers: &[String], at_end: bool| {
        format!(
            "{} the numbers {}",
            if at_end { "ends with" } else { "has" },
            numbers.join(", ")
        )
    };
    match matcher {
        Matcher::Equals { content, .. } => match read(content) {
            text if text.contains('\0') => format!("{} bytes of binary data", content.size()),
            text => text,
        },
        Matcher::Contains(pattern) => format!("contains {}", pattern.description),
        Matcher::NotContains(pattern) => format!("does not contain {}", pattern.description),
        Matcher::Numbers { numbers: own, .. } => numbers(own, false),
        Matcher::VplNumbers {
            numbers: own,
            at_end,
        } => numbers(
            &Vec::from_iter(own.iter().map(ToString::to_string)),
            *at_end,
        ),
        Matcher::AnyOf(all) => joined(all, "\nor\n"),
        Matcher::AllOf(all) => joined(all, "\nand\n"),
    }
}
