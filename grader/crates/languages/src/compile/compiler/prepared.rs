//! Work that is done once per toolchain to speed up later compilations, such as a precompiled header.

use std::path::PathBuf;

use super::{Compiler, PREPARE_AT_USE};
use crate::Error;
use crate::compile::{Attempt, OUT, Step, capped};
use crate::file::File;
use crate::registry::Prepare;
use crate::registry::template::Values;
use crate::stored::{self, Record};
use crate::syntax::Node;
use crate::working_copy::WorkingCopy;

/// Errors that a precompiled header may have caused, by being damaged or by leaving something out.
const HEADER_ERRORS: &[&str] = &[
    "PCH",
    "internal compiler error",
    "not declared",
    "not been declared",
    "not a member",
    "does not name",
    "incomplete type",
];

impl Compiler<'_> {
    /// `None` means that the program must be compiled plainly: nothing is prepared yet, or it failed
    /// with errors that the prepared files may have caused, or that mention them.
    pub(super) fn compile_prepared(
        &mut self,
        prepare: &Prepare,
        mut values: Values,
        files: &[File],
    ) -> Result<Option<Attempt>, Error> {
        let Some(folder) = self.prepared(prepare) else {
            return Ok(None);
        };
        let shown = folder.to_string_lossy().into_owned();
        values.insert("prepared".into(), prepare.arguments_for(&folder));
        let attempt = self.runner.run(Step {
            argv: self.argv(&values),
            files,
            keep: OUT,
            also_readable: Some(folder),
        })?;
        let is_suspect = attempt.log.contains(&shown)
            || prepare.header.is_some()
                && HEADER_ERRORS
                    .iter()
                    .any(|words| attempt.log.contains(words));
        Ok((attempt.succeeded || !is_suspect).then_some(attempt))
    }

    /// The folder of what `prepare` makes, if that is ready. Nobody waits for another to make it.
    pub(super) fn prepared(&mut self, prepare: &Prepare) -> Option<PathBuf> {
        let (store, key) = (self.runner.store, self.key("prepared", &self.options));
        let usable = |(record, folder): (Record, PathBuf)| record.log.is_empty().then_some(folder);
        if let Some(found) = stored::load(store, key) {
            return usable(found);
        }
        let _lock =
            store.try_lock_from_use(key, if prepare.at_once { 1 } else { PREPARE_AT_USE })?;
        if let Some(found) = stored::load(store, key) {
            return usable(found);
        }
        let (argv, files) = (
            prepare.command.expand(&self.values(&self.options)),
            File::generated_from(&prepare.files),
        );
        let attempt = self
            .runner
            .run_with_usual_limits(Step {
                argv,
                files: &files,
                keep: "",
                also_readable: None,
            })
            .ok()?;
        // A failure is stored too, so that a toolchain that cannot prepare is not asked again.
        let log = if attempt.succeeded {
            String::new()
        } else {
            format!("failed: {}", capped(&attempt.log))
        };
        let record = Record {
            log,
            ..Record::default()
        };
        let folder = stored::save(store, key, &record, &attempt.files).ok()?;
        usable((record, folder))
    }
}

/// A precompiled header is sure to mean the same as the real one only where it is included first.
pub(super) fn can_use(prepare: &Prepare, copy: &WorkingCopy) -> bool {
    let is_harmless = |node: &Node| {
        ["#define_CRT", "#pragmawarning"]
            .iter()
            .any(|start| node.compact_text().starts_with(start))
    };
    let begins_with = |header: &str, index: usize| {
        let code = copy.code(index);
        let first = || {
            code.top_level()
                .find(|node| !is_harmless(node))?
                .field("path")
        };
        code.contains(header)
            && first().is_some_and(|path| path.text().trim_matches(['<', '>', '"']) == header)
    };
    let text = |index: usize| String::from_utf8_lossy(copy.files[index].bytes());
    prepare.header.as_ref().is_none_or(|header| {
        copy.own()
            .into_iter()
            .any(|index| begins_with(header, index))
    }) && prepare.unless.as_ref().is_none_or(|unless| {
        !copy
            .all_code()
            .into_iter()
            .any(|index| unless.is_match(&text(index)))
    })
}
