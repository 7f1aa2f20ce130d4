//! Finds the installed test frameworks, and says how to install the others.

use std::path::Path;

use salto_model::Framework;
use salto_sandbox::Sandbox;

use crate::toolchain::{Finder, Tools};
use crate::{Error, Executable, ToolError, Toolchain, compile, script};

pub(super) const JARS: &str = "/usr/share/java";
const HEADERS: [&str; 2] = ["/usr/local/include", "/usr/include"];
/// The first whose hooks tell a test's full name and whether it passed.
const OLDEST_NODE: (u32, u32) = (20, 16);

/// A Java library that tests use.
pub(super) struct Library {
    name: &'static str,
    debian_package: &'static str,
    /// A class that only a jar with all of it has.
    pub class: &'static str,
    /// The system's jars. The first must be there.
    jars: &'static [&'static str],
}

pub(super) const JUNIT4: Library = Library {
    name: "JUnit 4",
    debian_package: "junit4",
    class: "org/junit/runner/JUnitCore",
    jars: &["junit4", "hamcrest", "hamcrest-core"],
};
pub(super) const JUNIT5: Library = Library {
    name: "JUnit 5",
    debian_package: "junit5",
    class: "org/junit/platform/launcher/Launcher",
    jars: &[
        "junit-platform-launcher",
        "junit-platform-engine",
        "junit-platform-commons",
        "junit-jupiter-api",
        "junit-jupiter-engine",
        "junit-jupiter-params",
        "opentest4j",
        "apiguardian-api",
        "univocity-parsers",
    ],
};
pub(super) const VINTAGE: Library = Library {
    name: "JUnit 5",
    debian_package: "junit5",
    class: "org/junit/vintage/engine/VintageTestEngine",
    jars: &["junit-vintage-engine"],
};
/// Each with the package that tests import from it.
pub(super) const COMPANIONS: [(&str, Library); 3] = [
    (
        "org.assertj",
        Library {
            name: "AssertJ",
            debian_package: "libassertj-core-java",
            class: "org/assertj/core/api/Assertions",
            jars: &["assertj-core", "byte-buddy"],
        },
    ),
    (
        "org.hamcrest",
        Library {
            name: "Hamcrest",
            debian_package: "libhamcrest-java",
            class: "org/hamcrest/Matcher",
            jars: &["hamcrest"],
        },
    ),
    (
        "org.mockito",
        Library {
            name: "Mockito",
            debian_package: "libmockito-java",
            class: "org/mockito/Mockito",
            jars: &[
                "mockito-core",
                "byte-buddy",
                "byte-buddy-agent",
                "objenesis",
            ],
        },
    ),
];

pub(super) fn missing(name: &str, command: impl Into<String>) -> Error {
    Error::MissingFramework {
        name: name.to_owned(),
        command: command.into(),
    }
}

impl Library {
    pub fn system_jars(&self) -> Result<Vec<String>, Error> {
        let paths = self.jars.iter().map(|name| format!("{JARS}/{name}.jar"));
        let found: Vec<_> = paths
            .clone()
            .filter(|path| Path::new(path).is_file())
            .collect();
        match found.first() == paths.take(1).next().as_ref() {
            true => Ok(found),
            false => Err(missing(
                self.name,
                format!("apt install {}", self.debian_package),
            )),
        }
    }
}

/// The path of the system's header of a C++ framework.
pub(super) fn header(framework: &Framework) -> Result<String, Error> {
    let (name, package, headers): (_, _, &[&str]) = match framework {
        Framework::Gtest => ("GoogleTest", "libgtest-dev", &["gtest/gtest.h"]),
        Framework::Catch2 => (
            "Catch2",
            "catch2",
            &["catch2/catch_all.hpp", "catch2/catch.hpp"],
        ),
        _ => ("doctest", "doctest-dev", &["doctest/doctest.h"]),
    };
    let mut paths = HEADERS.iter().flat_map(|folder| {
        headers
            .iter()
            .map(move |header| format!("{folder}/{header}"))
    });
    paths
        .find(|path| Path::new(path).is_file())
        .ok_or_else(|| missing(name, format!("apt install {package}")))
}

pub(super) fn check_node(tools: &Tools) -> Result<(), Error> {
    let version = tools.get("node").and_then(|node| {
        let parts = regex!(r"(\d+)\.(\d+)").captures(&node.version)?;
        Some((parts[1].parse().ok()?, parts[2].parse().ok()?))
    });
    match version.is_some_and(|version| version >= OLDEST_NODE) {
        true => Ok(()),
        false => Err(missing("Node.js 20.16 or later", "nvm install --lts")),
    }
}

pub(super) fn missing_python_package(module: &str) -> Error {
    let package = match module {
        "sklearn" => "scikit-learn".into(),
        _ => module.replace('_', "-"),
    };
    missing(&package, format!("python3 -m pip install {package}"))
}

/// Every framework, with where it comes from or how to get it.
pub(crate) fn installed(finder: &Finder, sandbox: &mut Sandbox) -> Vec<Toolchain> {
    let mut describe = |framework: &Framework| {
        let language = finder.registry.by_code(framework.language()?)?;
        let version = finder.tools_of(language).and_then(|tools| {
            origin(finder, sandbox, framework, &language.name, &tools).map_err(
                |error| match error {
                    Error::MissingFramework { name, command } => {
                        ToolError::NotInstalled { name, command }
                    }
                    other => ToolError::Fails {
                        path: framework.name().into(),
                        message: other.to_string(),
                    },
                },
            )
        });
        Some(Toolchain {
            id: framework.name().into(),
            name: framework.name().into(),
            version,
        })
    };
    Framework::NAMED.iter().filter_map(&mut describe).collect()
}

/// Where `framework` comes from, if it is installed. `tools` are those of its `language`.
fn origin(
    finder: &Finder,
    sandbox: &mut Sandbox,
    framework: &Framework,
    language: &str,
    tools: &Tools,
) -> Result<String, Error> {
    const FIND_PYTEST: &str =
        "python3 -c 'import importlib.util as u, sys; sys.exit(not u.find_spec(\"pytest\"))'";
    match framework {
        Framework::Pytest => {
            let probe = Executable::new(script::shell(finder, FIND_PYTEST, "python3"), None)?;
            match compile::failure_of(sandbox, &probe)? {
                None => Ok("installed".into()),
                Some(_) => Err(missing_python_package("pytest")),
            }
        }
        Framework::Junit => {
            JUNIT5.system_jars().and(JUNIT4.system_jars())?;
            Ok(format!("4 and 5, in {JARS}"))
        }
        Framework::Catch2 | Framework::Gtest | Framework::Doctest => header(framework),
        Framework::Unity => Ok("the assignment brings its copy".into()),
        Framework::Node => check_node(tools).map(|()| "part of Node.js".into()),
        _ => Ok(format!("part of {language}")),
    }
}
