//! What can go wrong while generating, verifying or searching.

use std::io;
use std::path::{Path, PathBuf};

use salto_model::{Blame, ByteSize, Content};

/// Either the user's mistake or a fault of the grader; see [`Blame`].
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A program could not be built or run, or a file could not be read or written.
    #[error(transparent)]
    Judge(#[from] salto_judge::Error),
    /// The command needs a reference solution, and the problem names none.
    #[error("{} has no reference solution; name one with --reference FILE, or as `reference` in salto.yaml", .0.display())]
    NoReference(PathBuf),
    /// The reference or the submission under test has a compile error.
    #[error("{program} does not compile:\n{}", log.trim_end())]
    DoesNotCompile {
        /// Its name.
        program: String,
        /// What the compiler said.
        log: String,
    },
    /// The unit tests do not build or load with the reference.
    #[error("the unit tests do not run on the reference {reference}:\n{}", cause.trim())]
    TestsFailOnReference {
        /// Its name.
        reference: String,
        /// What the compiler or the framework said.
        cause: String,
    },
    /// The unit tests cannot be listed from the teacher's files alone.
    #[error("the unit tests of {problem} cannot be listed without a solution; name one with --reference FILE, or as `reference` in salto.yaml:\n{}", cause.trim())]
    TestsNeedReference {
        /// Its short name.
        problem: String,
        /// Why not.
        cause: String,
    },
    /// The reference disagrees with a stored answer.
    #[error(
        "the reference {reference} gives a wrong answer on {case}, so nothing can be judged by it; `salto verify` shows how"
    )]
    WrongReference {
        /// Its name.
        reference: String,
        /// The case.
        case: String,
    },
    /// A case has no stored answer, and the reference cannot make one.
    #[error("{case} has no answer, and {rejection}")]
    NoAnswer {
        /// The case.
        case: String,
        /// How the reference failed.
        rejection: Rejection,
    },
    /// The validators or the reference refuse the problem's own smallest cases.
    #[error(
        "no new input can be tried, since even the problem's own case {case} fails: {rejection}"
    )]
    OwnCaseRejected {
        /// The smallest of them.
        case: String,
        /// Why it was refused.
        rejection: Rejection,
    },
    /// A search has neither cases nor a spec to make inputs from.
    #[error("{0} has no cases to start from")]
    NoCases(String),
    /// `harden` has no program to work with.
    #[error(
        "{problem} has no accepted solution in C, C++, Java, Python, Rust or JavaScript to mutate; add one, name one with --reference FILE, or give real submissions with --against DIR{}",
        on_own_lines(warnings)
    )]
    NothingToMutate {
        /// The problem's short name.
        problem: String,
        /// Why its accepted solutions, if it has any, were left out.
        warnings: Vec<String>,
    },
    /// `gen` has neither a plan nor a reference.
    #[error("{} has no plan (generators/generators.yaml) and no reference, so there is nothing to generate; describe its `input` in salto.yaml and name a `reference`", .0.display())]
    NothingToGenerate(PathBuf),
    /// The input spec has a mistake.
    #[error("salto.yaml: {0}")]
    Spec(#[from] salto_spec::SpecsError),
    /// A flag needs an input spec.
    #[error(
        "{0} has no input spec; describe its `input` and `constraints` in salto.yaml, or draft them with `salto spec`"
    )]
    NoSpec(String),
    /// The user named a group or a family that there is not.
    #[error("there is no {kind} `{name}`; {advice}")]
    Unknown {
        /// `group` or `family`.
        kind: &'static str,
        /// What the user wrote.
        name: String,
        /// What there is.
        advice: String,
    },
    /// A family's setting cannot be read.
    #[error("`{0}` is no setting; write size=1000, seed=7, or a value of the spec as n=5")]
    BadSetting(String),
    /// A family's setting does not go with the spec.
    #[error("the setting `{}`: {}", .0.at.text, .0.cause)]
    ImpossibleSetting(Box<salto_spec::SpecError>),
    /// Generated cases cannot be added to a problem in this format.
    #[error("cases cannot be added to a {0} in place; write them apart with --count 40 --out DIR")]
    NoPlaceForCases(String),
    /// Everything that was drawn from the spec was refused.
    #[error("{}", nothing_passes(group, refusal.as_ref()))]
    NothingPasses {
        /// Empty for the whole problem.
        group: String,
        /// Why a validator refused the first that one did.
        refusal: Option<Rejection>,
    },
    /// The reference cannot answer an input that the spec and the validators allow.
    #[error(
        "{rejection}\nThe input is legal, and is {input}Fix the reference, or rule such inputs out in `constraints` or a validator."
    )]
    ReferenceFailsOnSpec {
        /// How it failed.
        rejection: Rejection,
        /// The input, or where it is saved.
        input: String,
    },
    /// A recipe names a generator that the plan lacks.
    #[error("the plan has no generator named {0}")]
    UnknownGenerator(String),
    /// A generator crashed or passed a limit.
    #[error("{case}: {generator}, with the arguments `{}`, {failure}", args.join(" "))]
    GeneratorFailed {
        /// The case that it was to make.
        case: String,
        /// Its role and name.
        generator: String,
        /// Its arguments.
        args: Vec<String>,
        /// How it ended.
        failure: String,
    },
    /// A checktestdata script is over the size limit.
    #[error("the validator {name} is too large: over {limit}")]
    ScriptTooLarge {
        /// Its name.
        name: String,
        /// The limit.
        limit: ByteSize,
    },
    /// A checktestdata script cannot be understood.
    #[error("the validator {name}: {cause}")]
    BadScript {
        /// Its name.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A validator passed a limit, so it gave no answer.
    #[error("on {case}, {validator} {failure}")]
    ValidatorOverran {
        /// The case.
        case: String,
        /// Its role and name.
        validator: String,
        /// The limit that it passed.
        failure: String,
    },
    /// The time for a search was up before a program could be judged.
    #[error("there was no time to judge it")]
    OutOfTime,
    /// salto cannot read a spec that it has inferred itself.
    #[error("the spec that was inferred from the cases is faulty, which is a bug in salto: {0}")]
    BadDraft(Box<salto_spec::SpecError>),
    /// A run ended in a judge error, with this message.
    #[error("{0}")]
    JudgeError(String),
    /// A line of the file of hashes cannot be read.
    #[error("{}:{line}: expected a SHA-256 hash and a path; restore the file, or delete it and run `salto gen --hashes`", path.display())]
    BadBaseline {
        /// The file.
        path: PathBuf,
        /// Counted from 1.
        line: usize,
    },
    /// A folder could not be updated.
    #[error(transparent)]
    Write(#[from] salto_files::WriteError),
    /// `--out` names a folder of the package itself.
    #[error("{} is within the package; --out needs a folder outside it", .0.display())]
    OutInsidePackage(PathBuf),
    /// A case's file lies outside its package.
    #[error("{} is outside the package, so it cannot be written", .0.display())]
    OutsidePackage(PathBuf),
    /// `--out` holds a file that salto did not put there.
    #[error("{} would be lost; give --out a new or empty folder", .0.display())]
    WouldBeLost(PathBuf),
    /// Loose cases would be mixed with other files.
    #[error("{} is in the way; give --out a new or empty folder", .0.display())]
    OutNotEmpty(PathBuf),
    /// The package cannot be loaded again after a change.
    #[error(transparent)]
    Load(#[from] salto_formats::Error),
}

fn on_own_lines(texts: &[String]) -> String {
    texts.iter().flat_map(|text| ["\n", text]).collect()
}

fn nothing_passes(group: &str, refusal: Option<&Rejection>) -> String {
    let place = match group {
        "" => String::new(),
        _ => format!(" for {group}"),
    };
    let why = match refusal {
        Some(first) => format!("of the first, {first}"),
        None => "none was found that meets its constraints and its promises about `answer`".into(),
    };
    format!("no generated input{place} is usable: {why}")
}

/// Why an input does not become a case.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Rejection {
    /// It is not legal.
    #[error("{validator} refuses it: {reason}")]
    Illegal {
        /// The role and name of what refused it.
        validator: String,
        /// What that said.
        reason: String,
    },
    /// The reference crashed, or the interactor did not accept it.
    #[error("{reference} {failure}")]
    ReferenceFailed {
        /// Its role and name.
        reference: String,
        /// How it ended.
        failure: String,
    },
    /// The reference ran out of time.
    #[error("{reference} {failure}")]
    ReferenceTooSlow {
        /// Its role and name.
        reference: String,
        /// How long it ran.
        failure: String,
    },
}

impl Blame for Error {
    fn is_users_mistake(&self) -> bool {
        match self {
            Self::Judge(error) => error.is_users_mistake(),
            Self::Write(error) => error.is_users_mistake(),
            Self::ValidatorOverran { .. } | Self::JudgeError(_) | Self::BadDraft(_) => false,
            Self::NoReference(_)
            | Self::DoesNotCompile { .. }
            | Self::TestsFailOnReference { .. }
            | Self::TestsNeedReference { .. }
            | Self::WrongReference { .. }
            | Self::NoAnswer { .. }
            | Self::OwnCaseRejected { .. }
            | Self::NoCases(_)
            | Self::OutOfTime
            | Self::NothingToMutate { .. }
            | Self::NothingToGenerate(_)
            | Self::Spec(_)
            | Self::NoSpec(_)
            | Self::Unknown { .. }
            | Self::BadSetting(_)
            | Self::ImpossibleSetting(_)
            | Self::NoPlaceForCases(_)
            | Self::NothingPasses { .. }
            | Self::ReferenceFailsOnSpec { .. }
            | Self::UnknownGenerator(_)
            | Self::GeneratorFailed { .. }
            | Self::ScriptTooLarge { .. }
            | Self::BadScript { .. }
            | Self::BadBaseline { .. }
            | Self::OutInsidePackage(_)
            | Self::OutsidePackage(_)
            | Self::WouldBeLost(_)
            | Self::OutNotEmpty(_)
            | Self::Load(_) => true,
        }
    }
}

impl Error {
    /// Whether the problem's test framework is not installed, which is no mistake in the problem.
    pub fn is_missing_framework(&self) -> bool {
        matches!(
            self,
            Self::Judge(salto_judge::Error::Build(
                salto_languages::Error::MissingFramework { .. }
            ))
        )
    }

    /// Whether a program could not be built because its language is unknown or not installed.
    pub(crate) fn is_missing_language(&self) -> bool {
        matches!(self, Self::Judge(error) if error.is_missing_language())
    }

    /// Adds the path that an I/O error lacks.
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| salto_judge::Error::at(path)(cause).into()
    }

    /// Adds the path of `content` to an I/O error.
    pub(crate) fn reading(content: &Content) -> impl FnOnce(io::Error) -> Self {
        move |cause| salto_judge::Error::reading(content)(cause).into()
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Judge(error.into())
    }
}

impl From<salto_languages::Error> for Error {
    fn from(error: salto_languages::Error) -> Self {
        Self::Judge(error.into())
    }
}

impl From<salto_files::store::Error> for Error {
    fn from(error: salto_files::store::Error) -> Self {
        Self::Judge(error.into())
    }
}
