//! Finds the test files of a folder, what they need, and the model solution.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use salto_languages::{framework_of, is_framework_file, is_test_file};
use salto_model::{Framework, Program, Source, SourceFile};

use super::FoundTests;
use crate::error::{Error, Result};
use crate::package::Package;
use crate::sources::{source_file, start_of};

const EXERCISM: &str = ".meta/config.json";
/// Folders that hold neither tests nor the model solution.
const OTHER_FOLDERS: [&str; 7] = [
    "submissions",
    "node_modules",
    "target",
    "build",
    "gradle",
    "venv",
    "out",
];
const MODEL_NAMES: [&str; 7] = [
    "model",
    "model_solution",
    "model-solution",
    "solution",
    "reference",
    "example",
    "exemplar",
];
const TEST_FOLDERS: [&str; 3] = ["test", "tests", "src/test"];
/// The teacher's settings, which count in the tests' folders and those above them.
const SETTINGS: [&str; 9] = [
    "conftest.py",
    "__init__.py",
    "pytest.ini",
    "pytest.toml",
    "tox.ini",
    "setup.cfg",
    "pyproject.toml",
    "package.json",
    "Cargo.toml",
];
/// The files of build tools, whose work salto does itself.
const BUILD_FILES: [&str; 12] = [
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
    "gradle",
    "gradlew",
    "gradlew.bat",
    "mvnw",
    "mvnw.cmd",
    "Cargo.lock",
    "CMakeLists.txt",
];

pub(crate) fn is_exercism(root: &Path) -> bool {
    root.join(EXERCISM).is_file()
}

fn text(file: &SourceFile) -> String {
    String::from_utf8_lossy(&start_of(file).unwrap_or_default()).into_owned()
}

fn name(file: &SourceFile) -> String {
    file.path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn is_code(package: &Package, file: &SourceFile) -> bool {
    let language = package.options.languages.of_file(&name(file));
    language.is_some_and(|language| language.syntax.has_grammar()) || package.is_header(&file.path)
}

pub(crate) fn holds_tests(file: &SourceFile) -> bool {
    name(file) != "conftest.py" && framework_of(&file.path.to_string_lossy(), &text(file)).is_some()
}

/// Every file that may belong to the tests or the model solution. None counts as used yet.
fn all_files(package: &Package, within: &Path) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    for entry in package
        .list(&package.root.join(within))?
        .into_iter()
        .filter(|entry| entry.fault.is_none())
    {
        let path = within.join(&entry.name);
        if !entry.is_dir {
            files.extend(
                entry
                    .path
                    .metadata()
                    .map(|about| source_file(path, &entry.path, &about)),
            );
        } else if !(within.as_os_str().is_empty() && OTHER_FOLDERS.contains(&entry.name.as_str())) {
            files.extend(all_files(package, &path)?);
        }
    }
    Ok(files)
}

fn mark_used(package: &Package, files: &[SourceFile]) {
    files
        .iter()
        .for_each(|file| package.used.add(&package.root.join(&file.path)));
}

/// The files at and below `path`, which may have wildcards.
pub(super) fn named(package: &Package, path: &Path) -> Result<Vec<SourceFile>> {
    let text = path.to_string_lossy();
    let Some(glob) = GlobBuilder::new(&text)
        .literal_separator(true)
        .build()
        .ok()
        .filter(|_| text.contains('*'))
    else {
        return package.files_at(path);
    };
    let (glob, mut files) = (glob.compile_matcher(), all_files(package, Path::new(""))?);
    files.retain(|file| glob.is_match(&file.path));
    Some(files)
        .filter(|files| !files.is_empty())
        .ok_or_else(|| Error::invalid(&package.root, format!("no file fits `{text}`")))
}

/// The path of the model solution that `salto.yaml` names, or that is named as one.
fn model_path(package: &Package, all: &[SourceFile]) -> Option<PathBuf> {
    if let Some(stated) = &package.settings.reference {
        return Some(
            Path::new(stated.value.trim_start_matches('/'))
                .components()
                .filter(|part| part.as_os_str() != ".")
                .collect(),
        );
    }
    let tops = all
        .iter()
        .filter(|file| is_code(package, file) && !package.is_header(&file.path))
        .filter_map(|file| file.path.iter().next())
        .map(Path::new);
    tops.into_iter()
        .find(|top| {
            top.file_stem().is_some_and(|stem| {
                MODEL_NAMES.contains(&stem.to_string_lossy().to_lowercase().as_str())
            })
        })
        .map(PathBuf::from)
}

/// The tests of a folder whose settings do not list them.
pub(super) fn in_folder(
    package: &Package,
    framework: Option<Framework>,
) -> Result<Option<FoundTests>> {
    if is_exercism(&package.root) {
        return exercism(package, framework);
    }
    let all = all_files(package, Path::new(""))?;
    let model = model_path(package, &all);
    let outside: Vec<_> = all
        .iter()
        .filter(|file| {
            model
                .as_ref()
                .is_none_or(|model| !file.path.starts_with(model))
        })
        .collect();
    let is_test = |file: &SourceFile| {
        is_code(package, file) && is_test_file(&file.path.to_string_lossy(), &text(file))
    };
    let is_in_test_folder = |file: &SourceFile| {
        TEST_FOLDERS
            .iter()
            .any(|folder| file.path.starts_with(folder))
    };
    if !outside.iter().any(|file| is_test(file)) {
        return Ok(None);
    }
    let files = outside
        .into_iter()
        .filter(|file| is_test(file) || is_in_test_folder(file))
        .cloned()
        .collect();
    around(package, files, framework)
}

/// `files`, with what they need from the rest of the folder, and the model solution.
pub(super) fn around(
    package: &Package,
    mut files: Vec<SourceFile>,
    framework: Option<Framework>,
) -> Result<Option<FoundTests>> {
    let Some(framework) =
        framework.map_or_else(|| detect(package, &files), |stated| Ok(Some(stated)))?
    else {
        return Ok(None);
    };
    if framework.language().is_some() && !files.iter().any(holds_tests) {
        return Ok(None);
    }
    let all = all_files(package, Path::new(""))?;
    let model = model_path(package, &all);
    let (in_model, mut rest): (Vec<_>, Vec<_>) = all.into_iter().partition(|file| {
        model
            .as_ref()
            .is_some_and(|model| file.path.starts_with(model))
    });
    let texts: Vec<String> = files
        .iter()
        .filter(|file| is_code(package, file))
        .map(text)
        .collect();
    let is_needed = |file: &SourceFile| {
        let (own, folder) = (name(file), file.path.parent().unwrap_or(Path::new("")));
        let is_named = || texts.iter().any(|text| text.contains(&own));
        // A header that the model solution lacks is the teacher's.
        let is_given_header = package.is_header(&file.path)
            && model
                .as_ref()
                .is_some_and(|model| package.root.join(model).is_dir())
            && in_model.iter().all(|other| name(other) != own);
        SETTINGS.contains(&own.as_str())
            && file.path != Path::new("__init__.py")
            && files.iter().any(|test| test.path.starts_with(folder))
            || is_framework_file(&own)
            || framework == Framework::Junit && own.ends_with(".jar")
            || (is_given_header
                || !is_code(package, file) && own.contains('.') && own != crate::settings::FILE)
                && is_named()
    };
    rest.retain(|file| files.iter().all(|own| own.path != file.path));
    let needed: Vec<_> = rest.extract_if(.., |file| is_needed(file)).collect();
    files.extend(needed);
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    mark_used(package, &files);
    BUILD_FILES
        .iter()
        .for_each(|name| package.used.add(&package.root.join(name)));

    let mut found = FoundTests::new(framework, files);
    match model {
        _ if package.settings.reference.is_some() => {}
        Some(model) => {
            found.reference = Some(package.tool(&package.root.join(model))?);
            found.tests.reference_may_be_stub = true;
        }
        None => {
            rest.retain(|file| {
                is_code(package, file) && !holds_tests(file) || file.path.starts_with("src/main")
            });
            mark_used(package, &rest);
            found.reference = rest
                .first()
                .map(name)
                .map(|name| Program::new(name, Source::Files(rest)));
            found.tests.reference_may_be_stub = true;
        }
    }
    Ok(Some(found))
}

/// pytest also runs unittest's tests. Any other mixture needs a choice.
fn detect(package: &Package, files: &[SourceFile]) -> Result<Option<Framework>> {
    let mut found: Vec<_> = files
        .iter()
        .filter_map(|file| framework_of(&file.path.to_string_lossy(), &text(file)))
        .collect();
    if found.contains(&Framework::Pytest) {
        found.retain(|own| *own != Framework::Unittest);
    }
    match found.iter().find(|own| **own != found[0]) {
        Some(other) => Err(Error::invalid(
            &package.root,
            format!(
                "it has tests for both {} and {}; list those of one under `unit_tests` in \
                 salto.yaml",
                found[0].name(),
                other.name()
            ),
        )),
        None => Ok(found.pop()),
    }
}

/// An exercise of Exercism, whose settings name its tests, its stub and its model solution.
fn exercism(package: &Package, framework: Option<Framework>) -> Result<Option<FoundTests>> {
    let config = package.yaml(&package.root.join(EXERCISM))?;
    let listed = |key| -> Result<Vec<PathBuf>> {
        let items = config
            .get("files")
            .and_then(|files| files.get(key))
            .map_or(&[][..], |list| list.items());
        items
            .iter()
            .map(|item| crate::listed::relative_path(item, item.text()?))
            .collect()
    };
    let (solution, given) = (
        listed("solution")?,
        [listed("test")?, listed("editor")?].concat(),
    );
    let all = all_files(package, Path::new(""))?;
    ["gradle", ".meta"]
        .iter()
        .for_each(|name| package.used.add(&package.root.join(name)));
    mark_used(package, &all);
    let is_documentation = |file: &SourceFile| {
        ["md", "bat"].iter().any(|own| {
            file.path
                .extension()
                .is_some_and(|extension| extension == *own)
        }) || BUILD_FILES.contains(&name(file).as_str())
    };
    let is_makefile = |file: &SourceFile| name(file).eq_ignore_ascii_case("makefile");
    let flags = all
        .iter()
        .find(|file| is_makefile(file))
        .map(|file| makefile_flags(&text(file)))
        .unwrap_or_default();
    let (starters, files): (Vec<_>, Vec<_>) = (all.into_iter().filter(|file| {
        !is_documentation(file) && !is_makefile(file) && name(file) != crate::settings::FILE
    }))
    .partition(|file| {
        !given.contains(&file.path)
            && (solution.contains(&file.path) || file.path.starts_with("src/main"))
            && name(file) != "Cargo.toml"
    });
    let Some(framework) =
        framework.map_or_else(|| detect(package, &files), |stated| Ok(Some(stated)))?
    else {
        return Ok(None);
    };
    let mut model = package.files(&package.root.join(".meta/src/reference/java"))?;
    for path in [listed("example")?, listed("exemplar")?]
        .concat()
        .iter()
        .filter(|_| framework != Framework::Junit)
    {
        let stub = solution
            .iter()
            .find(|stub| stub.extension() == path.extension());
        model.extend(package.files_at(path)?.into_iter().map(|file| SourceFile {
            path: stub.unwrap_or(path).clone(),
            ..file
        }));
    }
    let mut found = FoundTests {
        flags,
        is_public: true,
        ..FoundTests::new(framework, files)
    };
    found.tests.starters = starters;
    found.reference =
        (!model.is_empty()).then(|| Program::new("the example in .meta", Source::Files(model)));
    Ok(Some(found))
}

/// The words that a makefile gives `CFLAGS`, as far as they need no expanding.
fn makefile_flags(makefile: &str) -> Vec<String> {
    let values = makefile.lines().filter_map(|line| {
        line.strip_prefix("CFLAGS")?
            .trim_start_matches([' ', '\t', '+', ':', '?'])
            .strip_prefix('=')
    });
    let words = values.flat_map(|value| {
        value
            .split('#')
            .next()
            .unwrap_or_default()
            .split_whitespace()
    });
    words
        .filter(|word| word.starts_with('-') && !word.contains('$') && *word != "-g")
        .map(String::from)
        .collect()
}
