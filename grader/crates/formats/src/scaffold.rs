//! The package that a new problem starts from.

use std::path::Path;
use std::time::SystemTime;

use crate::bundle::{Bundle, uuid};
use crate::error::{At, Error, Result};
use crate::sources::has_extension;
use crate::yaml::scalar;

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../template/", $path))
    };
}

/// Which kind of problem to start from. Each asks for the largest sum of consecutive numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Template {
    /// A plain folder whose cases come from a spec, in place of a package with a plan and a validator.
    pub spec: bool,
    /// Two groups that score all or nothing.
    pub groups: bool,
    /// What decides whether an output is right.
    pub judging: Judging,
}

/// What decides whether an output is right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Judging {
    /// It is compared with the answer.
    #[default]
    Comparison,
    /// A checker, since several are right.
    Checker,
    /// An interactor, to which the submission talks.
    Interactor,
}

/// Writes a small problem into `folder`, which must not hold anything. Its data is left to `gen`.
pub fn scaffold(folder: &Path, template: Template) -> Result<()> {
    if has_extension(folder, &["zip", "kpp"]) {
        return Err(Error::invalid(
            folder,
            "a new package is a folder; `salto export` makes a zip of it",
        ));
    }
    let place = std::path::absolute(folder).at(folder)?;
    let name = scalar(
        &place.file_name().unwrap_or_default().to_string_lossy(),
        true,
    );
    let uuid = uuid(&format!(
        "{place:?} {:?} {}",
        SystemTime::now(),
        std::process::id()
    ));
    let mut bundle = Bundle::default();
    let (statement, tool) = add_programs(&mut bundle, template.judging);
    if template.spec {
        let mut settings = format!("name: {name}\n{}", template!("spec/salto.yaml"));
        if let Some(Tool { key, file, source }) = tool {
            settings += &format!("\n{key}: {{program: {file}, convention: icpc}}\n");
            bundle.add_text(file, source);
        }
        if template.groups {
            settings += template!("spec/groups.yaml");
        }
        bundle.add_text("salto.yaml", &settings);
        bundle.add_text(
            "README.md",
            &[template!("spec/README.md"), &statement].concat(),
        );
        bundle.add_text("sample-1.in", "5\n2 -3 4 -1 2\n");
        return bundle.write(folder);
    }
    let kind = match (template.groups, template.judging == Judging::Interactor) {
        (false, false) => "pass-fail",
        (true, false) => "scoring",
        (false, true) => "interactive",
        (true, true) => "[scoring, interactive]",
    };
    let metadata = format!(
        "problem_format_version: 2025-09\ntype: {kind}\nname: {name}\nuuid: {uuid}\n\
             limits:\n  time_limit: 2  # CPU seconds per case\n  memory: 256    # MiB\n"
    );
    let plan = if template.groups {
        template!("groups/generators.yaml")
    } else {
        template!("generators/generators.yaml")
    };
    for (path, text) in [
        ("problem.yaml", metadata.as_str()),
        ("README.md", template!("README.md")),
        ("statement/problem.en.md", &statement),
        ("generators/generators.yaml", plan),
        (
            "generators/random_list.py",
            template!("generators/random_list.py"),
        ),
        (
            "input_validators/validate.py",
            template!("input_validators/validate.py"),
        ),
    ] {
        bundle.add_text(path, text);
    }
    if let Some(Tool { file, source, .. }) = tool {
        bundle.add_text(format!("output_validator/{file}"), source);
    }
    bundle.write(folder)
}

/// A checker or an interactor.
struct Tool {
    /// Its key in `salto.yaml`.
    key: &'static str,
    file: &'static str,
    source: &'static str,
}

/// Adds a right and a wrong solution, and returns the statement and the tool that go with them.
fn add_programs(bundle: &mut Bundle, judging: Judging) -> (String, Option<Tool>) {
    let statement = template!("statement/problem.en.md");
    let (right, (wrong_name, wrong), statement, tool) = match judging {
        Judging::Comparison => (
            template!("submissions/accepted/running_sum.py"),
            (
                "allows_empty.py",
                template!("submissions/wrong_answer/allows_empty.py"),
            ),
            statement.to_owned(),
            None,
        ),
        Judging::Checker => (
            template!("checker/running_sum.py"),
            ("whole_list.py", template!("checker/whole_list.py")),
            statement.replace("Print the largest sum.\n", template!("checker/output.md")),
            Some(Tool {
                key: "checker",
                file: "check.py",
                source: template!("checker/check.py"),
            }),
        ),
        Judging::Interactor => (
            template!("interactor/running_sum.py"),
            ("allows_empty.py", template!("interactor/allows_empty.py")),
            template!("interactor/problem.en.md").to_owned(),
            Some(Tool {
                key: "interactor",
                file: "interact.py",
                source: template!("interactor/interact.py"),
            }),
        ),
    };
    bundle.add_text("submissions/accepted/running_sum.py", right);
    bundle.add_text(format!("submissions/wrong_answer/{wrong_name}"), wrong);
    (statement, tool)
}
