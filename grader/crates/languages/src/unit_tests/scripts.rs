//! Unit tests that need no compiler: Python's, Node's, and those that a command runs.

use salto_model::Framework;

use super::{PYTHON_DRIVER, TestBuild, TestedCopy, files, installed, text, words};
use crate::compile::{Compiler, capped};
use crate::executable::Launch;
use crate::file::File;
use crate::inputs::Inputs;
use crate::refusal::Refusal;
use crate::resident::{self, Runtime};
use crate::stored::{Product, Record};
use crate::working_copy::{Repairs, WorkingCopy};
use crate::{Error, Syntax, path, script, toolchain};

/// A module that tests import and that is not installed is the submission's to supply, unless it is one of these.
const PYTHON_PACKAGES: &[&str] = &[
    "pytest",
    "gradescope_utils",
    "hypothesis",
    "mock",
    "parameterized",
    "timeout_decorator",
    "numpy",
    "scipy",
    "pandas",
    "matplotlib",
    "sklearn",
];

impl TestedCopy<'_> {
    /// A compile error, if the submission has just one file at these paths, and that has a syntax
    /// error. Of several files, a broken one fails only the tests that load it.
    fn check_syntax(&mut self, paths: &[String]) -> Result<Option<Product>, Error> {
        let mut files: Vec<File> = self
            .own
            .iter()
            .filter(|file| paths.contains(&file.path))
            .cloned()
            .collect();
        let Some(command) = self.language.compile.as_ref().filter(|_| files.len() == 1) else {
            return Ok(None);
        };
        // It says whether `.js` files are modules.
        files.extend(
            self.own
                .iter()
                .chain(&self.tests.files)
                .filter(|file| file.name() == "package.json")
                .cloned(),
        );
        files.extend(File::generated_from(&self.language.files));
        let copy = WorkingCopy::new(
            self.language,
            files,
            Repairs::None,
            &self.inputs.case_extras,
            None,
        );
        let attempt = Compiler::new(
            self.runner.reborrow(),
            self.language,
            command,
            Repairs::None,
        )?
        .compile_as_is(&copy, &[])?;
        let record = Record {
            log: capped(&attempt.log),
            ..Record::default()
        };
        Ok((!attempt.succeeded).then(|| Product {
            record,
            ..Product::default()
        }))
    }

    fn test_paths(&self) -> Vec<String> {
        self.tests
            .test_files()
            .map(|file| file.path.clone())
            .collect()
    }
}

/// The modules that the teacher's files import and that are not installed, each with the names that are taken from it.
fn missing_modules(copy: &mut TestedCopy) -> Result<Vec<Vec<String>>, Error> {
    let mut files: Vec<File> = copy
        .tests
        .files
        .iter()
        .filter(|file| file.extension() == "py")
        .cloned()
        .collect();
    let mut argv = words([&copy.tool("python3"), ".salto/survey.py"]);
    argv.extend(files.iter().map(|file| file.path.clone()));
    files.push(File::generated(
        ".salto/survey.py",
        include_str!("drivers/survey.py"),
    ));
    files.extend(
        (copy.tests.framework == Framework::Pytest).then(|| File::generated(".salto/pytest", "")),
    );
    let survey = copy.once(copy.key("imports of tests", &files), |copy| {
        copy.run(argv, &files)
    })?;
    if !survey.succeeded {
        return Err(Error::BrokenTests(format!("\n{}", capped(&survey.log))));
    }
    let lines = survey
        .log
        .lines()
        .filter_map(|line| line.strip_prefix("missing "));
    Ok(lines
        .map(|line| line.split(' ').map(String::from).collect())
        .collect())
}

pub(super) fn python(copy: &mut TestedCopy) -> Result<Product, Error> {
    let (mut wanted, mut modules) = (Vec::new(), Vec::new());
    for import in missing_modules(copy)? {
        let (path, top) = (
            import[0].replace('.', "/"),
            import[0].split('.').next().unwrap_or_default(),
        );
        let folder = format!("{path}/");
        let in_package: Vec<_> = copy
            .tests
            .solution_paths
            .iter()
            .filter(|own| own.starts_with(&folder))
            .cloned()
            .collect();
        if PYTHON_PACKAGES.contains(&top) && copy.inputs.custom.libraries.is_empty() {
            return Err(installed::missing_python_package(top));
        } else if !in_package.is_empty() {
            wanted.extend(in_package);
        } else if path == "src" {
            wanted.extend(import[1..].iter().map(|name| format!("src/{name}.py")));
        } else if copy.own.iter().all(|file| !file.path.starts_with(&folder)) {
            wanted.push(path + ".py");
        }
        modules.push(top.to_owned());
    }
    // The reference shows which imports are the submission's, and which files are opened or started by name.
    let known: Vec<_> = copy
        .tests
        .solution_paths
        .iter()
        .filter(|own| own.ends_with(".py"))
        .collect();
    let is_known = |own: &String| {
        known
            .iter()
            .any(|other| path::name(other) == path::name(own))
    };
    let named = known.iter().filter(|own| {
        copy.tests
            .files
            .iter()
            .any(|file| text(file).contains(path::name(own)))
    });
    if wanted.iter().any(is_known) {
        // Tests may import a module from one of several places. The reference shows which.
        let exact: Vec<_> = known.iter().filter(|own| wanted.contains(own)).collect();
        let is_elsewhere = |own: &String| {
            !known.contains(&own)
                && exact
                    .iter()
                    .any(|other| path::name(other) == path::name(own))
        };
        wanted.retain(|own| is_known(own) && !is_elsewhere(own));
    } else if wanted.is_empty() || named.count() > 0 {
        wanted = known.iter().map(|&own| own.clone()).collect();
    }
    copy.place(wanted.clone());
    if !known.is_empty()
        && !copy.own.is_empty()
        && copy.own.iter().all(|file| !wanted.contains(&file.path))
        && !wanted.is_empty()
    {
        wanted.dedup();
        return Ok(Refusal::LacksNames(format!("`{}`", wanted.join("`, `"))).into());
    }
    if let Some(error) = copy.check_syntax(&wanted)? {
        return Ok(error);
    }
    let mut argv = words([
        &copy.tool("python3"),
        "{build}/.salto/driver.py",
        copy.tests.framework.name(),
    ]);
    argv.extend(copy.test_paths());
    let driver = File::generated(".salto/driver.py", PYTHON_DRIVER);
    let mut product = copy.product(argv, vec![driver], "");
    if let Some(launch) = &mut product.record.launch {
        launch.env.push(("SALTO_MODULES".into(), modules.join(":")));
        // A problem's libraries lie in the build, which a shared server cannot read.
        let may_share = copy.language.fast_path
            && copy.inputs.repairs == Repairs::All
            && copy.inputs.custom.libraries.is_empty()
            && !resident::python_inspects_classes(&product.files);
        launch.runtime = may_share.then_some(Runtime::PythonTests);
    }
    Ok(product)
}

pub(super) fn node(copy: &mut TestedCopy) -> Result<Product, Error> {
    installed::check_node(&copy.inputs.tools)?;
    let mut wanted = Vec::new();
    for file in copy
        .tests
        .files
        .iter()
        .filter(|file| copy.language.owns(&file.path))
    {
        wanted.extend(
            file.code(Syntax::Javascript)
                .imports()
                .iter()
                .map(|(_, path)| files::resolve(file, path)),
        );
    }
    wanted.retain(|path| {
        copy.language.owns(path) && copy.tests.files.iter().all(|file| file.path != *path)
    });
    copy.place(wanted.clone());
    if let Some(error) = copy.check_syntax(&wanted)? {
        return Ok(error);
    }
    let mut argv = words([
        &copy.tool("node"),
        "--max-old-space-size={memory-96}",
        "--v8-pool-size=1",
        "{build}/.salto/driver.cjs",
    ]);
    argv.extend(copy.test_paths());
    let driver = File::generated(".salto/driver.cjs", include_str!("drivers/driver.cjs"));
    Ok(copy.product(argv, vec![driver], ""))
}

/// The submission's tree with the teacher's files laid over it. The command does any compiling.
pub(super) fn command(inputs: &Inputs, tests: &TestBuild, own: &[File]) -> Product {
    let mut files: Vec<File> = own
        .iter()
        .filter(|file| !file.is_elf() && !["o", "class"].contains(&file.extension()))
        .cloned()
        .collect();
    let mut folders = Vec::new();
    if let Framework::Command { report, .. } = &tests.framework {
        // A report that was handed in must not stand in for the real one.
        files.retain(|file| {
            !std::path::Path::new(&file.path).starts_with(report) && !report.starts_with(&file.path)
        });
        folders.extend(
            report
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty())
                .map(|folder| folder.to_string_lossy().into_owned()),
        );
    }
    files.extend(tests.files.iter().chain(&inputs.custom.libraries).cloned());
    for file in &mut files {
        file.executable |= file.can_be_executed();
    }
    let command = inputs
        .custom
        .command
        .as_ref()
        .map_or("", |own| &own.command);
    let mut argv = words([
        "/bin/sh",
        "-c",
        &format!("[ $# = 0 ] || mkdir -p -- \"$@\"\n{command}"),
        "sh",
    ]);
    argv.extend(folders);
    let language_env = inputs
        .kind
        .language()
        .into_iter()
        .flat_map(|language| language.env.clone());
    let launch = Launch {
        argv,
        env: [toolchain::search_path(&inputs.tools)]
            .into_iter()
            .chain(language_env)
            .collect(),
        reads: toolchain::readable(inputs.tools.values()),
        data: files
            .iter()
            .map(|file| file.path.clone())
            .filter(|path| !inputs.case_extras.files.contains(path))
            .collect(),
        out_of_memory: script::OUT_OF_MEMORY
            .iter()
            .map(|&words| words.into())
            .collect(),
        ..Launch::default()
    };
    Product {
        record: Record {
            launch: Some(launch),
            ..Record::default()
        },
        files,
        is_provisional: false,
    }
}
