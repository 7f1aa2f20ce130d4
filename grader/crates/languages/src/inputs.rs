//! All that a build depends on. Its key is the hash of this.

use std::time::Duration;

use blake3::Hash;
use salto_model::{ByteSize, Limits, Suite, Wrapper};
use serde::Serialize;

use crate::custom_build::{self, CustomBuild};
use crate::data_files::{CaseExtras, expected_outputs};
use crate::detect::{self, ProgramKind};
use crate::file::{File, Origin};
use crate::refusal::Refusal;
use crate::toolchain::{Finder, Tools};
use crate::unit_tests::{self, TestBuild};
use crate::working_copy::Repairs;
use crate::{Error, Language, Registry, Request, Role, Syntax, ToolError, python_versions, script};

#[derive(Serialize)]
pub(crate) struct Inputs<'a> {
    #[serde(serialize_with = "serialize_language")]
    pub kind: ProgramKind<'a>,
    pub files: Vec<File>,
    pub entry_point: Option<String>,
    pub repairs: Repairs,
    pub included: Vec<File>,
    pub wrapper: Option<Wrapper>,
    pub custom: CustomBuild,
    /// Set if the program is built with unit tests, and not to run by itself.
    pub tests: Option<TestBuild>,
    pub case_extras: CaseExtras,
    pub compile_time: Duration,
    pub compile_memory: ByteSize,
    pub stack: Option<ByteSize>,
    pub recursion: Option<u32>,
    pub tools: Tools,
    /// A hash of the libraries and headers that are installed for `tools`.
    pub libraries: Option<Hash>,
    /// Why the problem does not take this submission.
    pub refusal: Option<Refusal>,
    /// The same files in another language, to be tried if they do not build.
    pub fallback: Option<Box<Self>>,
}

fn serialize_language<S: serde::Serializer>(
    kind: &ProgramKind,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    kind.language().serialize(serializer)
}

/// Reads a program's files and tells its kind.
pub(crate) fn read_program<'a>(
    registry: &'a Registry,
    request: &Request,
) -> Result<(ProgramKind<'a>, Vec<File>), Error> {
    let program = request.program;
    let mut files = File::read_all(&program.name, program.files(), Origin::Program)?;
    if request.role == Role::Submission && files.len() > 1 {
        // A file that a run at home left behind must not pass for the output of this run.
        let outputs = expected_outputs(request.suite);
        files
            .retain(|file| !outputs.contains(&file.path) || registry.of_file(&file.path).is_some());
    }
    let tests = unit_tests::of(request);
    if let Some(language) = tests.and_then(|tests| registry.by_code(tests.framework.language()?)) {
        return Ok((ProgramKind::Source(language), files));
    }
    match ProgramKind::of(registry, program, request.role, &files) {
        Err(_) if tests.is_some() => Ok((ProgramKind::BuildScript, files)),
        Ok(kind) => Ok((kind, files)),
        // The problem's own command may know what to do with it.
        Err(_) if request.role == Role::Submission && request.suite.build.command.is_some() => {
            Ok((ProgramKind::BuildScript, files))
        }
        Err(reason) => Err(Error::UnknownLanguage {
            program: program.name.clone(),
            reason,
        }),
    }
}

impl<'a> Inputs<'a> {
    pub fn of(finder: &'a Finder, request: &Request) -> Result<Self, Error> {
        let (kind, files) = read_program(&finder.registry, request)?;
        let mut inputs = Self::of_kind(finder, request, kind, files)?;
        if inputs.repairs != Repairs::None
            && inputs.custom.command.is_none()
            && inputs.tests.is_none()
            && request.program.language.is_none()
            && let Some(usual) = kind.language()
            && let Some(other) =
                detect::language_ignoring_case(&finder.registry, usual, &inputs.files)
                    .or_else(|| python_versions::older(&finder.registry, usual, &inputs.files))
        {
            inputs.fallback = Self::of_kind(
                finder,
                request,
                ProgramKind::Source(other),
                inputs.files.clone(),
            )
            .ok()
            .map(Box::new);
        }
        Ok(inputs)
    }

    /// The language's own sample program.
    pub fn of_sample(finder: &Finder, language: &'a Language, tools: Tools) -> Self {
        let files = File::generated_from(&language.sample).into_iter();
        let files = files
            .map(|file| file.with_origin(Origin::Program))
            .collect();
        Self {
            libraries: Some(finder.libraries(&tools)),
            tools,
            ..Self::plain(ProgramKind::Source(language), files, &Limits::default())
        }
    }

    fn plain(kind: ProgramKind<'a>, files: Vec<File>, limits: &Limits) -> Self {
        Self {
            kind,
            files,
            entry_point: None,
            repairs: Repairs::Packaging,
            included: Vec::new(),
            wrapper: None,
            custom: CustomBuild::default(),
            tests: None,
            case_extras: CaseExtras::default(),
            compile_time: limits.compile_time,
            compile_memory: limits.compile_memory,
            stack: None,
            recursion: None,
            tools: Tools::new(),
            libraries: None,
            refusal: None,
            fallback: None,
        }
    }

    fn of_kind(
        finder: &Finder,
        request: &Request,
        kind: ProgramKind<'a>,
        files: Vec<File>,
    ) -> Result<Self, Error> {
        let Request {
            program,
            role,
            suite,
            repair,
        } = *request;
        let mut inputs = Self {
            entry_point: program.entry_point.clone(),
            ..Self::plain(kind, files, &suite.limits)
        };
        if role == Role::Submission {
            inputs.repairs = if repair { Repairs::All } else { Repairs::None };
            (inputs.stack, inputs.recursion) = (suite.limits.stack, suite.limits.recursion);
            inputs.case_extras = CaseExtras::of(suite);
            inputs.refusal = refusal(&finder.registry, suite, kind, &inputs.files)
                .or_else(|| inputs.case_extras.calls.as_ref()?.refusal(kind.language()));
            inputs.custom = CustomBuild::of(suite, kind.language(), &mut inputs.files)?;
            if inputs.refusal.is_some() {
                return Ok(inputs);
            }
        }
        if let Some(tests) = unit_tests::of(request) {
            inputs.tests = Some(TestBuild::new(suite, tests, &mut inputs.custom)?);
        }
        if inputs.custom.command.is_some() {
            inputs.tools = kind
                .language()
                .and_then(|language| finder.tools_of(language).ok())
                .unwrap_or_default();
            inputs.tools.extend(custom_build::command::named_tools(
                finder,
                &inputs.custom,
                &inputs.files,
            ));
            inputs.libraries = Some(finder.libraries(&inputs.tools));
            return Ok(inputs);
        }
        let missing = |language: &str, reason: ToolError| Error::MissingToolchain {
            program: program.name.clone(),
            language: language.to_owned(),
            reason: reason.to_string(),
        };
        if let Some(language) = kind.language() {
            inputs.tools = finder
                .tools_of(language)
                .map_err(|reason| missing(&language.name, reason))?;
            python_versions::use_pypy_if_named(finder, &inputs.files, &mut inputs.tools);
            if role == Role::Submission {
                inputs.add_included(request, language)?;
            }
        }
        if kind
            .language()
            .is_none_or(|language| language.syntax == Syntax::Shell)
        {
            inputs
                .tools
                .extend(script::named_tools(finder, kind, &inputs.files));
            for interpreter in script::interpreters(kind, &inputs.files) {
                let name = crate::path::name(&interpreter);
                let tool = finder
                    .find_interpreter(&interpreter, role)
                    .map_err(|reason| missing(name, reason))?;
                inputs.tools.insert(name.to_owned(), tool);
            }
        }
        inputs.libraries = Some(finder.libraries(&inputs.tools));
        Ok(inputs)
    }

    /// Adds the package's wrapper and included files for `language`, and the teacher's `build` files.
    fn add_included(&mut self, request: &Request, language: &Language) -> Result<(), Error> {
        let Request { program, suite, .. } = *request;
        let codes = program
            .language
            .iter()
            .chain([&language.id])
            .chain(&language.aliases);
        let mut codes = codes.map(String::as_str).chain(["default"]);
        self.wrapper = codes
            .clone()
            .find_map(|code| suite.wrappers.get(code))
            .cloned();
        if let Some(included) = codes.find_map(|code| suite.includes.get(code)) {
            self.included = File::read_all(&suite.name, included, Origin::Package)?;
        }
        let teachers = &self.custom.files;
        self.included
            .retain(|file| teachers.iter().all(|other| other.path != file.path));
        self.included.extend_from_slice(teachers);
        Ok(())
    }
}

/// Why the problem does not take such a submission, if it does not.
fn refusal(
    registry: &Registry,
    suite: &Suite,
    kind: ProgramKind,
    files: &[File],
) -> Option<Refusal> {
    let is_allowed =
        |code: &String| registry.by_code(code).map_or(code, |language| &language.id) == kind.id();
    if let Some(allowed) = suite
        .languages
        .as_ref()
        .filter(|codes| !codes.iter().any(is_allowed))
    {
        return Some(Refusal::LanguageNotAllowed {
            allowed: allowed.clone(),
            found: kind.id().to_owned(),
        });
    }
    if let Some(script) = files.iter().find(|file| script::names_salto(file)) {
        return Some(Refusal::StartsSalto(script.path.clone()));
    }
    let size = ByteSize(files.iter().map(|file| file.bytes().len() as u64).sum());
    let limit = suite
        .limits
        .code
        .filter(|&limit| size > limit && kind.language().is_some())?;
    Some(Refusal::TooLarge { size, limit })
}
