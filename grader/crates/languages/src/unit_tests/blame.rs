//! Says whose fault it is when tests and a submission do not compile together.

use super::TestedCopy;
use crate::compile::{Attempt, capped};
use crate::refusal::Refusal;
use crate::stored::{Product, Record};
use crate::{Error, path};

const MOST_NAMES: usize = 5;

/// The names that compilers and linkers say are missing.
fn missing_names(log: &str) -> Vec<String> {
    let forms = [
        regex!(r"undefined reference to [`'‘]([^'’]+)"),
        regex!(
            r"(?:implicit declaration of function|has no member named|unknown type name) ['‘]([^'’]+)"
        ),
        regex!(
            r"['‘]([^'’]+)['’] (?:was not declared|undeclared|is not a member|has not been declared|does not name a type)"
        ),
        regex!(r"fatal error: ([^:]+): No such file"),
        regex!(r"symbol: +(?:method|class|variable) +(\S+)"),
        regex!(
            r"(?:cannot find \w+|unresolved imports?|no method named|no function or associated item named) `([^`]+)`"
        ),
    ];
    let mut names = Vec::new();
    for found in forms.into_iter().flat_map(|form| form.captures_iter(log)) {
        let name = format!("`{}`", &found[1]);
        if !names.contains(&name) && names.len() < MOST_NAMES {
            names.push(name);
        }
    }
    names
}

impl TestedCopy<'_> {
    fn is_teachers(&self, place: &str) -> bool {
        self.tests
            .files
            .iter()
            .any(|file| file.name() == path::name(place))
    }

    /// `log` without the lines that javac quotes from the teacher's files, which may be secret.
    /// The other compilers are told to quote nothing.
    fn without_quotes(&self, log: &str) -> String {
        let quoted = regex!(r"(?m)^([^:\n]+\.java):\d+: .*\n(.*\n *\^\n)");
        let shortened = quoted.replace_all(log, |parts: &regex::Captures| {
            match self.is_teachers(&parts[1]) {
                true => parts[0][..parts[0].len() - parts[2].len()].to_owned(),
                false => parts[0].to_owned(),
            }
        });
        shortened.into_owned()
    }

    /// The compile error for a failed `attempt`, unless one of the teacher's files is malformed.
    pub(super) fn failure(&self, attempt: &Attempt) -> Result<Product, Error> {
        let errors = regex!(r"(?m)^([^:\n]+):\d+:(?:\d+:)? (?:fatal )?error(?:\[\w+\])?: (.*)");
        let errors: Vec<_> = errors.captures_iter(&attempt.log).collect();
        if let Some(first) = errors.first()
            && regex!(r"^expected|expected$|illegal start|end of file|unclosed|missing terminating").is_match(&first[2])
            && let Some(file) = self.tests.files.iter().find(|file| file.name() == path::name(&first[1]))
            && !file.code(self.language.syntax).is_parsed_cleanly()
            // In C, a submission's header can cause any error in the file that includes it.
            && !self.language.syntax.is_c_family()
        {
            return Err(Error::BrokenTeachersFile {
                path: file.path.clone(),
                log: capped(&attempt.log),
            });
        }
        let has_own_error = errors
            .iter()
            .any(|error| !self.is_teachers(&error[1]) && !error[2].contains("undefined reference"));
        let headline = match missing_names(&attempt.log) {
            _ if has_own_error || attempt.hit_limit => None,
            names if !names.is_empty() => Some(Refusal::LacksNames(names.join(", "))),
            _ => (!errors.is_empty()).then_some(Refusal::DoesNotFitTests),
        };
        let log = headline
            .map(|headline| headline.to_string())
            .unwrap_or_default()
            + &capped(&self.without_quotes(&attempt.log));
        let may_lack_dependency = self
            .language
            .missing_dependency
            .as_ref()
            .is_some_and(|pattern| pattern.is_match(&log));
        Ok(Product {
            record: Record {
                log,
                ..Record::default()
            },
            files: Vec::new(),
            is_provisional: may_lack_dependency || attempt.may_be_hosts_fault,
        })
    }
}
