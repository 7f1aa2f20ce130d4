//! All that a build depends on, and the key that follows from it.

use salto_model::{ByteSize, Suite, Wrapper};

use crate::builder::Tools;
use crate::detect::Kind;
use crate::draft::{Given, Repairs};
use crate::file::File;
use crate::{Request, store};

pub(crate) struct Inputs<'a> {
    pub kind: Kind<'a>,
    pub files: Vec<File>,
    pub included: Vec<File>,
    pub wrapper: Option<Wrapper>,
    pub tools: Tools,
    pub repairs: Repairs,
    pub given: Given,
    /// Why the problem does not take this submission.
    pub refusal: Option<String>,
}

impl Inputs<'_> {
    pub fn key(&self, request: &Request) -> blake3::Hash {
        let digest = |files: &[File]| -> Vec<_> {
            files
                .iter()
                .map(|file| {
                    (
                        file.path.clone(),
                        file.executable,
                        *blake3::hash(&file.bytes).as_bytes(),
                    )
                })
                .collect()
        };
        let language = match self.kind {
            Kind::Source(language) => Some(language),
            _ => None,
        };
        let limits = &request.suite.limits;
        store::hash(&(
            (
                store::REVISION,
                language,
                &self.tools,
                salto_sandbox::stack_ceiling(),
            ),
            (
                digest(&self.files),
                digest(&self.included),
                &request.program.entry_point,
            ),
            (self.repairs, &self.given, &self.refusal, &self.wrapper),
            (limits.compile_time, limits.compile_memory),
        ))
    }
}

/// Why the problem does not take such a submission, if it does not.
pub(crate) fn refusal(suite: &Suite, kind: Kind, files: &[File]) -> Option<String> {
    let allowed = |codes: &&Vec<String>| {
        codes.iter().any(|code| match kind {
            Kind::Source(language) => language.id == *code || language.aliases.contains(code),
            _ => code == kind.id(),
        })
    };
    if let Some(codes) = suite.languages.as_ref().filter(|codes| !allowed(codes)) {
        return Some(format!(
            "This problem takes only {}, and the submission is {}.",
            codes.join(", "),
            kind.id()
        ));
    }
    let size = ByteSize(files.iter().map(|file| file.bytes.len() as u64).sum());
    let limit = suite
        .limits
        .code
        .filter(|&limit| size > limit && matches!(kind, Kind::Source(_)))?;
    Some(format!(
        "The submission holds {size} of code, and this problem allows {limit}."
    ))
}
