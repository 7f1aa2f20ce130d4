//! JUnit tests, compiled directly with `javac`, whatever build tool the assignment uses.

use salto_model::{BuildNote, FileChange, RenameReason};

use super::installed::{COMPANIONS, JUNIT4, JUNIT5, Library, VINTAGE};
use super::{TestedCopy, text, within, words};
use crate::compile::{Attempt, Compiler, capped};
use crate::file::{File, Origin};
use crate::registry::template::Values;
use crate::stored::Product;
use crate::syntax::{Node, java};
use crate::working_copy::{Repairs, WorkingCopy};
use crate::{Error, Syntax, toolchain};

const DRIVER: &str = ".salto/driver";
const TESTS: &str = ".salto/tests";
const CLASSES: &str = ".salto/classes";
const EXTENSIONS: &str = "META-INF/services/org.junit.jupiter.api.extension.Extension";

fn is_java(file: &&File) -> bool {
    file.extension() == "java"
}

/// The full names of the top-level classes of `file`.
fn classes(file: &File) -> Vec<String> {
    let code = file.code(Syntax::Java);
    let package = java::package(&code)
        .map(|(_, name)| name + ".")
        .unwrap_or_default();
    let all = code
        .top_level()
        .filter(|node| node.is(java::CLASSES) || node.kind() == "annotation_type_declaration");
    all.map(|class| format!("{package}{}", java::name(class)))
        .collect()
}

/// The tokens of `file` that can change how another class compiles against it.
fn interface(file: &File) -> Vec<String> {
    let code = file.code(Syntax::Java);
    if !code.is_parsed_cleanly() {
        return vec![text(file).into_owned()];
    }
    let is_hidden = |node: Node| {
        let has = |modifier| java::modifier(node, modifier).is_some();
        // A constant may be copied into another, and from there into the tests.
        let is_constant = || node.kind() == "field_declaration" && has("final") && has("static");
        let is_private_member = node.is(&["method_declaration", "field_declaration"])
            && has("private")
            && !is_constant();
        let is_parameter_name = node.kind() == "identifier"
            && node
                .parent()
                .is_some_and(|parent| parent.kind() == "formal_parameter");
        is_private_member
            || is_parameter_name
            || node.is_comment()
            || node.is(&["block", "constructor_body", "import_declaration"])
    };
    let (mut tokens, mut hidden_until) = (Vec::new(), 0);
    for node in code.nodes() {
        if node.range().start >= hidden_until && is_hidden(node) {
            hidden_until = node.range().end;
        } else if node.range().start >= hidden_until && node.descendants().nth(1).is_none() {
            tokens.push(node.text().into_owned());
        }
    }
    let imports = code
        .top_level()
        .filter(|node| node.kind() == "import_declaration")
        .map(Node::compact_text);
    let matters = |import: &String| {
        import
            .trim_end_matches(';')
            .rsplit('.')
            .next()
            .is_some_and(|name| name == "*" || tokens.iter().any(|token| token == name))
    };
    let imports: Vec<_> = imports.filter(matters).collect();
    [imports, tokens].concat()
}

impl TestedCopy<'_> {
    fn javac(
        &mut self,
        sources: Vec<File>,
        others: Vec<File>,
        class_path: &[String],
        flags: &[String],
    ) -> Result<Attempt, Error> {
        let Some(command) = &self.language.compile else {
            return Err(Error::BrokenTests(
                "the language table has no `compile` command for Java".into(),
            ));
        };
        let mut copy = WorkingCopy::new(
            self.language,
            [sources, others].concat(),
            // Nothing is repaired here. This decides whether the running compiler may be used.
            self.inputs.repairs,
            &self.inputs.case_extras,
            None,
        );
        copy.flags = [&words(["-cp", &class_path.join(":")]), flags].concat();
        Compiler::new(
            self.runner.reborrow(),
            self.language,
            command,
            Repairs::None,
        )?
        .compile_as_is(&copy, &[])
    }

    /// Java wants a public class in a file of its name.
    fn name_files_for_classes(&mut self) {
        for index in 0..self.own.len() {
            let file = &self.own[index];
            if !is_java(&file) {
                continue;
            }
            let code = file.code(Syntax::Java);
            let public =
                java::top_classes(&code).find(|class| java::modifier(*class, "public").is_some());
            let is_starter = |name: &String| {
                self.tests
                    .starters
                    .iter()
                    .any(|starter| starter.stem() == name)
            };
            let name = public.map(java::name).or_else(|| {
                java::top_classes(&code)
                    .map(java::name)
                    .find(is_starter)
                    .filter(|_| self.own.len() == 1)
            });
            let path = name.map(|name| format!("{}{name}.java", file.folder()));
            if let Some(path) = path.filter(|path| self.own.iter().all(|other| other.path != *path))
            {
                let change = FileChange::Renamed {
                    path: path.clone(),
                    reason: RenameReason::PublicClass,
                };
                self.notes.push(BuildNote::File {
                    path: std::mem::replace(&mut self.own[index].path, path),
                    change,
                });
            }
        }
    }
}

pub(super) fn build(copy: &mut TestedCopy) -> Result<Product, Error> {
    let (tests, inputs) = (copy.tests, copy.inputs);
    if inputs.repairs != Repairs::None {
        copy.name_files_for_classes();
    }
    copy.own
        .retain(|file| file.name() != "module-info.java" && file.extension() != "class");
    copy.place(Vec::new());
    let teachers: Vec<File> = tests.files.iter().filter(is_java).cloned().collect();
    let mentions =
        |pattern: &regex::Regex| teachers.iter().any(|file| pattern.is_match(&text(file)));
    let is_5 = mentions(regex!(r"org\.junit\.jupiter"));
    let is_4 = !is_5 || mentions(regex!(r"org\.junit\.(?:[A-Z*]|runner)|junit\.framework"));
    let mut needed: Vec<&Library> = [(is_5, &JUNIT5), (is_4, &JUNIT4), (is_5 && is_4, &VINTAGE)]
        .into_iter()
        .filter_map(|(is_needed, own)| is_needed.then_some(own))
        .collect();
    needed.extend(
        COMPANIONS
            .iter()
            .filter(|(package, _)| teachers.iter().any(|file| text(file).contains(package)))
            .map(|(_, library)| library),
    );
    let jars: Vec<File> = tests
        .files
        .iter()
        .chain(&inputs.custom.libraries)
        .filter(|file| file.extension() == "jar")
        .cloned()
        .collect();
    let mut system = Vec::new();
    for library in needed {
        // A jar's directory holds the names of its classes as plain text.
        if !jars.iter().any(|jar| {
            memchr::memmem::find(jar.bytes(), format!("{}.class", library.class).as_bytes())
                .is_some()
        }) {
            system.extend(library.system_jars()?);
        }
    }
    let class_path: Vec<String> = system
        .iter()
        .cloned()
        .chain(jars.iter().map(|jar| jar.path.clone()))
        .collect();
    let mut driver = driver(copy, is_5, &jars, &class_path)?;
    driver.extend(is_5.then(|| File::generated(EXTENSIONS, "salto.driver.JUnit5$Invocations\n")));

    // The tests' classes are the same for all submissions that declare the same members.
    let own: Vec<File> = copy.own.iter().filter(is_java).cloned().collect();
    let mut interfaces: Vec<_> = own.iter().map(interface).collect();
    interfaces.sort();
    let flags = &inputs.custom.flags;
    let key = copy.key(
        "test classes",
        &(&teachers, &jars, tests.system_jars, interfaces, flags),
    );
    let (attempt, test_classes) = match copy.recall(key) {
        Some(done) => {
            let others = [within(TESTS, &done.files), jars.clone()].concat();
            (
                copy.javac(
                    own,
                    others,
                    &[&class_path[..], &[TESTS.into()]].concat(),
                    flags,
                )?,
                done.files,
            )
        }
        None => {
            let mut attempt = copy.javac(
                [own, teachers.clone()].concat(),
                jars.clone(),
                &class_path,
                flags,
            )?;
            let names: Vec<String> = teachers
                .iter()
                .flat_map(classes)
                .map(|name| name.replace('.', "/"))
                .collect();
            let is_teachers = |file: &File| {
                names.iter().any(|name| {
                    file.path
                        .strip_prefix(name)
                        .is_some_and(|rest| rest.starts_with(['.', '$']))
                })
            };
            let test_classes: Vec<File> = attempt
                .files
                .extract_if(.., |file| is_teachers(file))
                .collect();
            if attempt.succeeded {
                copy.remember(key, "", &test_classes)?;
            }
            (attempt, test_classes)
        }
    };
    if !attempt.succeeded {
        return copy.failure(&attempt);
    }

    // The submission comes last, so that none of its classes can stand in for another.
    let built = jars
        .iter()
        .map(|jar| jar.path.as_str())
        .chain([DRIVER, TESTS, CLASSES]);
    let run_path: Vec<String> = system
        .into_iter()
        .chain(built.map(|path| format!("{{build}}/{path}")))
        .collect();
    let argv = command(copy, &run_path.join(":"), is_5)?;
    let files = [
        within(DRIVER, &driver),
        within(TESTS, &[test_classes, resources(&tests.files)].concat()),
        within(CLASSES, &[attempt.files, resources(&copy.own)].concat()),
        jars,
    ];
    let own_log = if teachers
        .iter()
        .any(|file| attempt.log.contains(file.name()))
    {
        ""
    } else {
        &attempt.log
    };
    Ok(copy.product(argv, files.concat(), own_log))
}

fn driver(
    copy: &mut TestedCopy,
    is_5: bool,
    jars: &[File],
    class_path: &[String],
) -> Result<Vec<File>, Error> {
    let own = match is_5 {
        true => ("JUnit5.java", include_str!("drivers/JUnit5.java")),
        false => ("JUnit4.java", include_str!("drivers/JUnit4.java")),
    };
    let sources =
        [own, ("Report.java", include_str!("drivers/Report.java"))].map(|(path, text)| {
            let mut file = File::generated(path, text);
            file.origin = Origin::Package;
            file
        });
    let key = copy.key("junit driver", &(is_5, jars, copy.tests.system_jars));
    let attempt = copy.once(key, |copy| {
        copy.javac(
            sources.into(),
            jars.to_vec(),
            class_path,
            &words(["-XDstringConcat=inline"]),
        )
    })?;
    match attempt.succeeded {
        true => Ok(attempt.files),
        false => Err(Error::BrokenTests(format!(
            "this copy of JUnit is incomplete, or too old:\n{}",
            capped(&attempt.log)
        ))),
    }
}

/// The files that Maven and Gradle put on the class path, under their paths there.
fn resources(files: &[File]) -> Vec<File> {
    let mut found: Vec<File> = Vec::new();
    for file in files {
        let path = file.path.split_once("resources/").map(|(_, path)| path);
        let is_allowed =
            |path: &&str| file.origin == Origin::Package || !path.starts_with("META-INF");
        if let Some(path) = path
            .filter(is_allowed)
            .filter(|path| found.iter().all(|other| other.path != *path))
        {
            found.push(File::generated(path, file.bytes()));
        }
    }
    found
}

/// The language table's command, with assertions on and a stack that overflows, as under Maven and Gradle.
fn command(copy: &TestedCopy, class_path: &str, is_5: bool) -> Result<Vec<String>, Error> {
    let main = if is_5 {
        "salto.driver.JUnit5"
    } else {
        "salto.driver.JUnit4"
    };
    let mut values: Values = toolchain::placeholders(&copy.inputs.tools);
    values.insert("class".into(), vec![main.into()]);
    let mut argv = copy
        .language
        .run
        .as_ref()
        .map(|run| run.expand(&values))
        .unwrap_or_default();
    let Some(place) = argv
        .iter()
        .position(|word| word == "-cp")
        .filter(|place| place + 1 < argv.len())
    else {
        return Err(Error::BrokenTests(
            "the language table's `run` command for Java has no `-cp`".into(),
        ));
    };
    let stack = copy.inputs.stack.map_or("-Xss8m", |_| "-Xss{stack}m");
    argv.splice(place..place + 2, words(["-ea", stack, "-cp", class_path]));
    // A class may inherit its tests, and so never name JUnit.
    let candidates = copy
        .tests
        .files
        .iter()
        .filter(is_java)
        .filter(|file| text(file).contains("junit") || file.stem().contains("Test"));
    argv.extend(candidates.flat_map(classes));
    Ok(argv)
}
