//! Reads a command such as `pytest -k push` or `mvn test -Dtest=StackTest` for the tests that it runs.

use std::sync::LazyLock;

use regex::Regex;
use salto_model::Framework;

/// The arguments that choose no tests.
const HARMLESS: &str = "-v -vv -q -x -s -b -B -i -rA -ra --verbose --quiet --info --no-daemon \
     --batch-mode --no-header --release --offline --disable-warnings -- \
     --nocapture --exact --scan-classpath --scan-class-path --stacktrace discover \
     execute";

/// The tests that one command runs.
pub(crate) struct TestCommand {
    pub framework: Framework,
    /// A test must fit one of these, if there are any.
    selectors: Vec<Regex>,
    /// pytest's `-k`: it must meet all the terms of one of these, each a text that is in its id or not.
    keywords: Vec<Vec<(bool, String)>>,
}

/// An id or a selector with dots between all its parts.
fn dotted(name: &str) -> String {
    name.trim_start_matches("./")
        .trim_end_matches('/')
        .replace(".py", "")
        .replace(".rs::", ".")
        .replace("::", ".")
        .replace(['/', '#', '$'], ".")
}

/// Fits the tests in a file, a folder, a class or a method.
fn selector(name: &str) -> Option<Regex> {
    let text = regex::escape(&dotted(name)).replace(r"\*", ".*");
    Regex::new(&format!(
        r"(?:^|\.){}(?:$|[.\[])",
        if name == "." { ".*" } else { &text }
    ))
    .ok()
}

impl TestCommand {
    /// `None` unless `script` is a single call of a framework, with nothing in it that is not understood.
    /// `npm_test` is what `npm test` stands for.
    pub fn parse(script: &str, npm_test: Option<&str>) -> Option<Self> {
        static PREPARATION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(concat!(
                r"^(?:(?:chmod|javac|mkdir|export|sudo|pip3?) [^;&|\n]*(?:;|&&|\n)\s*",
                r"|\w+=\S* +|timeout \S+ +)*"
            ))
            .expect("a valid pattern")
        });
        let script = PREPARATION.replace(script.trim(), "");
        let words = shlex::split(script.trim_end_matches(';'))?;
        if script.contains('\n')
            || words
                .iter()
                .any(|word| ["&&", "||", "|", ";"].contains(&word.as_str()))
        {
            return None;
        }
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let is_python = |word: &str| word.starts_with("python");
        let (framework, arguments) = match words[..] {
            ["pytest" | "py.test" | "pytest-3", ref rest @ ..] => (Framework::Pytest, rest),
            [python, "-m", "pytest", ref rest @ ..] if is_python(python) => {
                (Framework::Pytest, rest)
            }
            [python, "-m", "unittest", ref rest @ ..] if is_python(python) => {
                (Framework::Unittest, rest)
            }
            [
                "gradle" | "./gradlew" | "gradlew" | "mvn" | "./mvnw" | "mvnw",
                ref rest @ ..,
            ] if rest
                .iter()
                .any(|word| ["test", "build", "check", "verify", "package"].contains(word)) =>
            {
                (Framework::Junit, rest)
            }
            ["java", ref rest @ ..] => (
                Framework::Junit,
                &rest[1 + rest.iter().rposition(|word| {
                    word.ends_with("JUnitCore")
                        || word.ends_with("ConsoleLauncher")
                        || word.contains("console-standalone") && !word.contains(':')
                })?..],
            ),
            ["cargo", "test", ref rest @ ..] => (Framework::Cargo, rest),
            ["node", "--test", ref rest @ ..] => (Framework::Node, rest),
            ["npm", "test"] | ["npm", "run", "test"] => return Self::parse(npm_test?, None),
            _ => return None,
        };
        let mut command = Self {
            framework,
            selectors: Vec::new(),
            keywords: Vec::new(),
        };
        let mut arguments = arguments.iter().copied();
        while let Some(argument) = arguments.next() {
            let (option, attached) = argument
                .split_once('=')
                .filter(|_| argument.starts_with('-'))
                .map_or((argument, None), |(option, value)| (option, Some(value)));
            command.take(
                option,
                &mut || attached.or_else(|| arguments.next()),
                words[0] == "java",
            )?;
        }
        Some(command)
    }

    /// Takes in one argument. `None` if it may choose tests in a way that is not known here.
    fn take<'a>(
        &mut self,
        argument: &str,
        value: &mut dyn FnMut() -> Option<&'a str>,
        is_java: bool,
    ) -> Option<()> {
        match (&self.framework, argument) {
            (
                _,
                "--tb" | "--color" | "--console" | "--timeout" | "--details" | "-cp"
                | "--class-path",
            ) => drop(value()?),
            (Framework::Unittest, "-s" | "-p") => self.selectors.push(selector(value()?)?),
            (Framework::Pytest | Framework::Unittest, "-k") => {
                let expression = value().filter(|text| !text.contains('('))?;
                let term = |term: &str| {
                    (
                        !term.trim().starts_with("not "),
                        term.trim().trim_start_matches("not ").trim().to_lowercase(),
                    )
                };
                self.keywords = expression
                    .split(" or ")
                    .map(|all| all.split(" and ").map(term).collect())
                    .collect();
            }
            (
                Framework::Junit,
                "--tests" | "-Dtest" | "-c" | "-m" | "--select-class" | "--select-method",
            ) => {
                for name in value()?.split(',') {
                    let (class, methods) = name.split_once('#').unwrap_or((name, ""));
                    for method in methods.split('+') {
                        self.selectors
                            .push(selector(format!("{class}.{method}").trim_end_matches('.'))?);
                    }
                }
            }
            (Framework::Cargo, "--test") => self.selectors.push(selector(value()?)?),
            (Framework::Node, "--test-name-pattern") => {
                self.selectors.push(Regex::new(value()?).ok()?)
            }
            (_, argument) if HARMLESS.split(' ').any(|word| word == argument) => {}
            (_, argument) if argument.starts_with('-') => return None,
            (Framework::Junit, _) if !is_java => {}
            (Framework::Cargo, text) => self.keywords = vec![vec![(true, text.to_lowercase())]],
            // Node's ids do not tell a test's file.
            (Framework::Node, name) => {
                return (!name.ends_with("js") || name.contains('*')).then_some(());
            }
            (_, name) => self.selectors.push(selector(name)?),
        }
        Some(())
    }

    /// Whether it runs the test with this id.
    pub fn runs(&self, id: &str) -> bool {
        let (name, lower) = (
            if self.framework == Framework::Node {
                id.to_owned()
            } else {
                dotted(id)
            },
            id.to_lowercase(),
        );
        let meets = |terms: &Vec<(bool, String)>| {
            terms
                .iter()
                .all(|(is_wanted, text)| lower.contains(text) == *is_wanted)
        };
        (self.selectors.is_empty()
            || self
                .selectors
                .iter()
                .any(|selector| selector.is_match(&name)))
            && (self.keywords.is_empty() || self.keywords.iter().any(meets))
    }
}
