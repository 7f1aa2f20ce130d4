//! The parts of a Jutge problem that go by language: drivers, compilers, solutions and time factors.

use std::path::Path;
use std::time::Duration;

use salto_model::{ByteSize, Example, Expectation, Inference, Problem, Suite, TimeLimit, Wrapper};

use crate::error::Result;
use crate::package::{FolderEntry, Package};
use crate::sources::has_extension;
use crate::yaml::Node;
use salto_model::Verdict::Ac;

struct Language {
    code: &'static str,
    extension: &'static str,
    /// Jutge's names for it and its compilers.
    names: &'static [&'static str],
    /// Jutge's default for a language of its speed.
    time_factor: f64,
}

const LANGUAGES: [Language; 6] = [
    Language {
        code: "cpp",
        extension: "cc",
        names: &["C++", "G++", "GXX", "P1++", "P1XX", "Clang++", "PRO2"],
        time_factor: 1.0,
    },
    Language {
        code: "c",
        extension: "c",
        names: &["C", "GCC", "Clang"],
        time_factor: 1.0,
    },
    Language {
        code: "rust",
        extension: "rs",
        names: &["Rust"],
        time_factor: 1.0,
    },
    Language {
        code: "java",
        extension: "java",
        names: &["Java", "JDK"],
        time_factor: 5.0,
    },
    Language {
        code: "javascript",
        extension: "js",
        names: &["JavaScript", "nodejs"],
        time_factor: 5.0,
    },
    Language {
        code: "python3",
        extension: "py",
        names: &["Python", "MyPy"],
        time_factor: 10.0,
    },
];

fn language(name: &str) -> Option<&'static Language> {
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit());
    LANGUAGES.iter().find(|language| {
        language
            .names
            .iter()
            .any(|known| *known == name || *known == unversioned)
    })
}

/// Under `no_main`, the problem's `main` file follows the submission, and overrides its own.
pub(super) fn drivers(
    package: &Package,
    home: &Path,
    handler: &Node,
    suite: &mut Suite,
) -> Result<()> {
    match handler
        .get("source_modifier")
        .map_or(Ok("none"), Node::text)?
    {
        "none" => return Ok(()),
        "no_main" | "structs" => {}
        other => return Err(handler.unsupported(format!("Jutge's source modifier `{other}`"))),
    }
    let mut languages = Vec::new();
    for language in &LANGUAGES {
        let path = home.join(format!("main.{}", language.extension));
        let Some(main) = package.text(&path)? else {
            continue;
        };
        languages.push(language.code.to_owned());
        let (before, between) = match language.code {
            "c" | "cpp" => (
                "#define main main_of_the_submission\n#line 1\n",
                "\n#undef main\n",
            ),
            "python3" => (
                "import sys; sys.modules['submission'] = sys.modules[__name__]; \
                 __name__ = 'submission'\n",
                "\n__name__ = '__main__'\n",
            ),
            "java" => {
                let file = salto_model::SourceFile {
                    path: "Main.java".into(),
                    content: package.file(&path)?,
                    executable: false,
                };
                suite.includes.insert(language.code.into(), vec![file]);
                continue;
            }
            _ => ("", "\n"),
        };
        suite.wrappers.insert(
            language.code.into(),
            Wrapper {
                before: before.into(),
                after: format!("{between}{main}"),
            },
        );
    }
    if languages.is_empty() {
        return Err(handler.error(
            "`source_modifier` calls for a main.cc, main.py or the like, and there is none",
        ));
    }
    suite.languages = Some(languages);
    Ok(())
}

pub(super) fn compilers(package: &Package, handler: &Node, suite: &mut Suite) -> Result<()> {
    if let Some(node) = handler.get("pylibs") {
        package.unsupported(
            node,
            format!(
                "salto installs no libraries; Python needs {}",
                node.words()?.join(", ")
            ),
        );
    }
    let Some(node) = handler.get("compilers") else {
        return Ok(());
    };
    let names = node.words()?;
    if names.is_empty() || names == ["any"] {
        return Ok(());
    }
    let mut codes: Vec<_> = names
        .iter()
        .filter_map(|name| Some(language(name)?.code.to_owned()))
        .collect();
    codes.retain(|code| {
        suite
            .languages
            .as_ref()
            .is_none_or(|driven| driven.contains(code))
    });
    if codes.is_empty() {
        return Err(node.unsupported(format!("Jutge's compilers {}", names.join(", "))));
    }
    suite.languages = Some(codes);
    Ok(())
}

/// Every `solution.*` is an accepted example. The golden one sets the answers and the time limit.
pub(super) fn solutions(
    package: &Package,
    entries: &[FolderEntry],
    handler: &Node,
    problem: &mut Problem,
) -> Result<()> {
    let golden = language(handler.get("solution").map_or(Ok("C++"), Node::text)?)
        .map(|language| language.code);
    let mut others = Vec::new();
    for entry in entries {
        let Some(extension) = entry.name.strip_prefix("solution.") else {
            continue;
        };
        match LANGUAGES.iter().position(|language| {
            language.extension == extension || (extension, language.code) == ("cpp", "cpp")
        }) {
            Some(rank) => others.push((Some(LANGUAGES[rank].code) != golden, rank, entry)),
            None if has_extension(&entry.path, &["exe", "o", "class", "pyc"]) => {}
            None => package.skip(&entry.path, "salto does not know its language"),
        }
    }
    others.sort_by_key(|(is_other, rank, _)| (*is_other, *rank));
    for (place, (.., entry)) in others.into_iter().enumerate() {
        let (program, expectations) = (
            package.program(&entry.path)?,
            vec![Expectation::Overall(vec![Ac])],
        );
        problem.examples.push(Example {
            program,
            expectations,
            accepted: true,
            sets_time_limit: place == 0,
            timed_cases: Vec::new(),
        });
    }
    problem.reference = problem
        .examples
        .first()
        .map(|example| example.program.clone());

    let of_fast_languages = |key, default| {
        handler
            .get(key)
            .and_then(|node| node.items().first())
            .map_or(Ok(default), Node::number)
    };
    if let Some(node) = ["time_factor", "time_constant"]
        .iter()
        .find_map(|key| handler.get(key).filter(|node| node.items().len() > 1))
    {
        package.unsupported(
            node,
            "slower languages get 5 or 10 times the first value, not their own",
        );
    }
    let limits = &mut problem.suite.limits;
    limits.time_factors = LANGUAGES
        .iter()
        .map(|language| (language.code.into(), language.time_factor))
        .collect();
    limits.time_factors.retain(|_, factor| *factor > 1.0);
    limits.memory = ByteSize::mib(1024);
    if problem.reference.is_some() {
        limits.time = TimeLimit::Inferred;
        limits.inference = Inference {
            factor: of_fast_languages("time_factor", 2.0)?.clamp(0.0, 1e6),
            extra: Duration::from_secs_f64(
                of_fast_languages("time_constant", 0.1)?.clamp(0.0, 1e6),
            ),
            resolution: Duration::from_millis(100),
            least: Duration::from_millis(500),
            ..limits.inference
        };
    }
    Ok(())
}
