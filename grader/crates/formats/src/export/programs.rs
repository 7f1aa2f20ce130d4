//! Checkers, validators and drivers. Those of another convention get `build` and `run` scripts that
//! call them in their own way and answer in ICPC's.

use std::path::Path;

use salto_model::{
    Checker, CheckerProgram, Convention, Program, SPEC_VALIDATOR, Source, SpecText, Validator,
};

use super::{Export, file_name};
use crate::bundle::FileKind;
use crate::error::Result;
use crate::sources::{has_extension, judging_programs, mentions};

/// Adds `program` to `folder` as a file or a folder, and returns its name there.
pub(super) fn add(export: &mut Export, folder: &str, name: &str, program: &Program) -> String {
    match program.files() {
        [only] if only.path == Path::new(name) => {
            let name = file_name(name);
            export.bundle.add_file(Path::new(folder).join(&name), only);
            name
        }
        files => {
            let name = folder_name(name, program);
            export
                .bundle
                .add_files(Path::new(folder).join(&name), files);
            name
        }
    }
}

/// A program that was a file, and now needs a folder, loses its extension.
fn folder_name(name: &str, program: &Program) -> String {
    let was_file = program
        .files()
        .iter()
        .any(|file| file.path == Path::new(name));
    file_name(
        name.rsplit_once('.')
            .filter(|_| was_file)
            .map_or(name, |(stem, _)| stem),
    )
}

/// Whether the source of some checker shows that it can report a partial score.
pub(super) fn may_give_scores(export: &Export) -> bool {
    let signs = ["score.txt", "score_multiplier", "quitp", "_pc("];
    judging_programs(&export.problem.suite).any(|checker| mentions(&checker.program, &signs))
}

/// Returns whether the package has an output validator of its own.
pub(super) fn add_checker(export: &mut Export) -> Result<bool> {
    let suite = &export.problem.suite;
    let all = Vec::from_iter(judging_programs(suite));
    if all
        .iter()
        .any(|checker| matches!(checker.program.source, Source::Builtin(_)))
    {
        return Err(export.refuse("a checker that is built into salto"));
    }
    if suite.interactor.is_some() && matches!(suite.checker, Some(Checker::Compare(_))) {
        return Err(export.refuse("an interactor whose output is then compared; give a --checker"));
    }
    if suite.passes > 1 && export.is_legacy() {
        return Err(export.refuse_in_this_version("a multi-pass problem"));
    }
    let are_icpc = all
        .iter()
        .all(|checker| checker.convention == Convention::Icpc);
    match all[..] {
        [] => return Ok(false),
        [only] if are_icpc && !export.is_legacy() => export
            .bundle
            .add_files("output_validator", only.program.files()),
        _ if are_icpc && !export.is_legacy() => {
            return Err(export.refuse_in_this_version("more than one output validator"));
        }
        _ if are_icpc => {
            for CheckerProgram { program, .. } in all {
                export.bundle.add_files(
                    Path::new("output_validators").join(folder_name(&program.name, program)),
                    program.files(),
                );
            }
        }
        _ => adapt_checkers(export, &all)?,
    }
    Ok(true)
}

fn adapt_checkers(export: &mut Export, all: &[&CheckerProgram]) -> Result<()> {
    if may_give_scores(export) {
        return Err(export.refuse("the partial scores of a testlib checker"));
    }
    let is_interactive = export.problem.suite.interactor.is_some();
    let mut adapter = Adapter::new(if export.is_legacy() {
        "output_validators/checker"
    } else {
        "output_validator"
    });
    let mut body =
        String::from("input=$1 answer=$2 feedback=$3\nshift 3\noutput=$feedback/output.txt\n");
    body += if is_interactive {
        "trap '' PIPE\n: > \"$output\"\n"
    } else {
        "cat > \"$output\"\n"
    };
    for (place, checker) in all.iter().enumerate() {
        let rejections = match checker.convention {
            Convention::Testlib => "1 | 2 | 4 | 8",
            Convention::ExitStatus => "1",
            _ => {
                return Err(export.refuse(format!(
                    "the calling convention of {}",
                    checker.program.name
                )));
            }
        };
        let is_interactor = is_interactive && place == 0;
        let command = adapter.take(
            export,
            if is_interactor {
                "interactor"
            } else {
                "checker"
            },
            &checker.program,
        )?;
        let streams = if is_interactor {
            "2>> \"$feedback/judgemessage.txt\""
        } else {
            ">> \"$feedback/judgemessage.txt\" 2>&1"
        };
        body += &format!("{command} \"$@\" \"$input\" \"$output\" \"$answer\" {streams}\n");
        body += &format!("case $? in\n  0) ;;\n  {rejections}) exit 43 ;;\n  *) exit 1 ;;\nesac\n");
    }
    adapter.finish(export, &(body + "exit 42\n"));
    Ok(())
}

/// Writes the input spec as a Python program. Returns the key of its arguments, and its name in the package.
fn add_spec(export: &mut Export, spec: &SpecText) -> Result<(String, String)> {
    const NAME: &str = "input_spec";
    let specs = salto_spec::Specs::parse(&spec.input, &spec.constraints, &spec.groups)
        .map_err(|_| export.refuse("an input spec with a mistake"))?;
    let program = specs.python_validator().as_str().into();
    export.bundle.add(
        format!("input_validators/{NAME}.py"),
        program,
        FileKind::Text,
    );
    let is_exported = |other: &&Validator| match other {
        Validator::Program { program, .. } => !matches!(program.source, Source::Builtin(_)),
        Validator::Ctd { .. } => true,
        Validator::Spec(_) => false,
    };
    let other = export
        .problem
        .validators
        .iter()
        .find(is_exported)
        .filter(|_| export.is_legacy());
    if other.is_some()
        && spec
            .groups
            .iter()
            .any(|(_, constraints)| !constraints.is_empty())
    {
        export.note(
            "the groups' constraints are not checked, since all validators get the same arguments",
        );
    }
    Ok((
        other.map_or(SPEC_VALIDATOR, Validator::name).into(),
        NAME.into(),
    ))
}

/// Returns each exported validator's name in the model, and in the package.
pub(super) fn add_validators(export: &mut Export) -> Result<Vec<(String, String)>> {
    let mut names = Vec::new();
    for validator in &export.problem.validators {
        let file = match validator {
            Validator::Spec(spec) => {
                names.push(add_spec(export, spec)?);
                continue;
            }
            Validator::Ctd { name, script } => {
                let file = format!("{}.ctd", file_name(name.trim_end_matches(".ctd")));
                export.bundle.add(
                    format!("input_validators/{file}"),
                    script.clone(),
                    FileKind::Text,
                );
                file
            }
            Validator::Program { program, .. } if matches!(program.source, Source::Builtin(_)) => {
                export.note("the built-in validator is left out");
                continue;
            }
            Validator::Program { program, valid } if *valid == [42] => {
                add(export, "input_validators", &program.name, program)
            }
            Validator::Program { program, valid } => {
                let name = folder_name(&program.name, program);
                let mut adapter = Adapter::new(&format!("input_validators/{name}"));
                let command = adapter.take(export, "validator", program)?;
                let valid = valid
                    .iter()
                    .map(i32::to_string)
                    .collect::<Vec<_>>()
                    .join(" | ");
                adapter.finish(
                    export,
                    &format!(
                        "{command} \"$@\"\ncase $? in\n  \
                         {valid}) exit 42 ;;\n  *) exit 43 ;;\nesac\n"
                    ),
                );
                name
            }
        };
        let stem = Path::new(&file)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        names.push((validator.name().into(), stem));
    }
    if names.is_empty() {
        export.note("there is no input validator, and the format requires one");
    }
    Ok(names)
}

pub(super) fn add_includes(export: &mut Export) -> Result<()> {
    let suite = &export.problem.suite;
    if !suite.wrappers.is_empty() {
        return Err(export.refuse("a driver that is appended to the submission"));
    }
    for (language, files) in &suite.includes {
        // Legacy has no `include/default`, so its files are copied for every language.
        let spelled_out = language == "default" && export.is_legacy();
        let options = export.source.options;
        let others = (options.languages.iter())
            .filter(|other| other.can_run())
            .map(|other| other.id.as_str())
            .filter(|other| spelled_out && !suite.includes.contains_key(*other));
        for language in others.chain((!spelled_out).then_some(language.as_str())) {
            export
                .bundle
                .add_files(Path::new("include").join(file_name(language)), files);
        }
    }
    Ok(())
}

/// A program folder whose `build` and `run` scripts wrap programs of another convention.
struct Adapter {
    folder: String,
    build: String,
}

impl Adapter {
    fn new(folder: &str) -> Self {
        Self {
            folder: folder.into(),
            build: "#!/bin/sh\nset -e\n".into(),
        }
    }

    /// Puts `program` in the subfolder `role`, and returns the shell command that starts it.
    fn take(&mut self, export: &mut Export, role: &str, program: &Program) -> Result<String> {
        let files = program.files();
        export
            .bundle
            .add_files(Path::new(&self.folder).join(role), files);
        let quoted =
            |path: &Path| format!("{role}/'{}'", path.to_string_lossy().replace('\'', r"'\''"));
        let with = |extensions| {
            files
                .iter()
                .filter(|file| has_extension(&file.path, extensions))
                .map(|file| quoted(&file.path))
                .collect::<Vec<_>>()
        };
        for (extensions, compiler) in [
            (&["cpp", "cc", "cxx"][..], "g++ -std=gnu++20"),
            (&["c"], "gcc"),
        ] {
            if let sources @ [_, ..] = &with(extensions)[..] {
                self.build += &format!(
                    "{compiler} -O2 -I {role} -o {role}/program {} -lm\n",
                    sources.join(" ")
                );
                return Ok(format!("\"$here\"/{role}/program"));
            }
        }
        match (files, program.entry_point.as_deref(), &with(&["py"])[..]) {
            (_, Some(main), [_, ..]) => {
                Ok(format!("python3 \"$here\"/{}", quoted(Path::new(main))))
            }
            (_, None, [main]) => Ok(format!("python3 \"$here\"/{main}")),
            ([only], ..) if only.executable => Ok(format!("\"$here\"/{}", quoted(&only.path))),
            _ => Err(export.refuse(format!(
                "{}, unless it exits with 42 and 43 or is in C, C++ or Python",
                program.name
            ))),
        }
    }

    fn finish(self, export: &mut Export, body: &str) {
        let run = format!(
            "#!/bin/sh\n# Answers in the ICPC way for a program that has another.\n\
             here=$(dirname \"$0\")\n{body}"
        );
        for (name, text) in [("build", self.build), ("run", run)] {
            export.bundle.add(
                format!("{}/{name}", self.folder),
                text.into_bytes().into(),
                FileKind::Executable,
            );
        }
    }
}
