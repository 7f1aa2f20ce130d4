//! A language's `compile` command on this machine: the options that work, and what is prepared once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::runner::{self, Attempt, OUT, Runner, Step};
use crate::draft::Draft;
use crate::file::{File, Origin};
use crate::registry::template::{Template, Values};
use crate::registry::{Language, Prepare};
use crate::store::{self, Record};
use crate::{Error, dialect};

/// Preparing costs several plain compilations, so it waits until that many have been asked for.
const PREPARE_AT_USE: u64 = 3;

const MAY_BE_THE_HEADERS_FAULT: &[&str] = &[
    "PCH",
    "internal compiler error",
    "not declared",
    "not been declared",
    "not a member",
    "does not name",
    "incomplete type",
];

pub(super) const STACK_SOURCE: &str = ".salto/stack.c";

pub(super) struct Compiler<'a> {
    runner: Runner<'a>,
    language: &'a Language,
    command: &'a Template,
    options: Vec<String>,
}

impl<'a> Compiler<'a> {
    pub fn new(
        runner: Runner<'a>,
        language: &'a Language,
        command: &'a Template,
    ) -> Result<Self, Error> {
        let mut compiler = Self {
            runner,
            language,
            command,
            options: Vec::new(),
        };
        if !language.options.is_empty() {
            let store = compiler.runner.store;
            let key = store::hash(&(command, &language.options, compiler.runner.tools));
            compiler.options = match store.recall(&key) {
                Some(options) => options,
                None => {
                    let options = compiler.working_options()?;
                    store.remember(&key, &options);
                    options
                }
            };
        }
        Ok(compiler)
    }

    fn working_options(&mut self) -> Result<Vec<String>, Error> {
        let choices = &self.language.options;
        let best: Vec<String> = choices
            .iter()
            .filter_map(|choice| choice.first().cloned())
            .collect();
        if self.sample(&best)?.succeeded {
            return Ok(best);
        }
        self.check_health()?;
        let mut options = Vec::new();
        for choice in choices {
            for option in choice {
                options.push(option.clone());
                let attempt = self.sample(&options)?;
                if attempt.succeeded {
                    break;
                }
                if attempt.is_doubtful() {
                    return Err(Error::Compiler(super::capped(&attempt.log)));
                }
                options.pop();
            }
        }
        Ok(options)
    }

    /// Fails if the compiler cannot even compile the language's sample.
    pub fn check_health(&mut self) -> Result<(), Error> {
        let attempt = self.sample(&self.options.clone())?;
        if attempt.succeeded {
            return Ok(());
        }
        Err(Error::Compiler(format!(
            "it fails on an empty {} program too:\n{}",
            self.language.name,
            super::capped(&attempt.log)
        )))
    }

    fn sample(&mut self, options: &[String]) -> Result<Attempt, Error> {
        let language = self.language;
        let Some(main) = language.sample.keys().next() else {
            return Ok(Attempt {
                succeeded: true,
                ..Attempt::default()
            });
        };
        let mut files = files_of(&language.sample);
        files.extend(files_of(&language.files));
        let mut values = self.values(options);
        for name in ["sources", "source", "main"] {
            values.insert(name.into(), vec![main.clone()]);
        }
        values.insert("class".into(), vec![files[0].stem().to_owned()]);
        self.run_own(Step {
            argv: self.command.expand(&values),
            files: &files,
            keep: OUT,
            extra: None,
        })
    }

    /// Runs a step that holds nothing of the program's, so the problem's limits do not bind it.
    fn run_own(&mut self, step: Step) -> Result<Attempt, Error> {
        let usual = salto_model::Limits::default();
        let limits = std::mem::replace(
            &mut self.runner.limits,
            runner::limits(usual.compile_time, usual.compile_memory),
        );
        let attempt = self.runner.run(step);
        self.runner.limits = limits;
        attempt
    }

    fn values(&self, options: &[String]) -> Values {
        let mut values = super::tool_values(self.runner.tools);
        values.insert("options".into(), options.to_vec());
        values.insert("out".into(), vec![OUT.into()]);
        values.insert("prepared".into(), Vec::new());
        values.insert("header_folders".into(), vec![".".into()]);
        values
    }

    /// Compiles `draft`. `changes` replace the options that are the same up to their `=`.
    pub fn compile(&mut self, draft: &Draft, changes: &[String]) -> Result<Attempt, Error> {
        let name = |option: &String| {
            option
                .trim_start_matches('!')
                .split('=')
                .next()
                .map(str::to_owned)
        };
        let kept = self
            .options
            .iter()
            .filter(|option| changes.iter().all(|change| name(change) != name(option)));
        let own_stack = self
            .language
            .own_stack
            .iter()
            .filter(|_| draft.files.iter().any(|file| file.path == STACK_SOURCE));
        let mut values = self.values(
            &kept
                .chain(changes.iter().filter(|change| !change.starts_with('!')))
                .chain(own_stack)
                .cloned()
                .collect::<Vec<_>>(),
        );
        let sources: Vec<String> = draft.units().iter().map(|path| as_argument(path)).collect();
        let headers = draft
            .files
            .iter()
            .filter(|file| dialect::is_header(file) && !file.folder().is_empty());
        let folders: BTreeSet<String> = headers
            .map(|file| as_argument(file.folder()))
            .chain([".".into()])
            .collect();
        values.insert("header_folders".into(), folders.into_iter().collect());
        values.insert("main".into(), vec![as_argument(&draft.main)]);
        values.insert("class".into(), vec![draft.class.clone()]);
        values.insert("sources".into(), sources.clone());

        let helps = |prepare: &&Prepare| changes.is_empty() && suits(prepare, draft);
        if let Some(prepare) = self
            .language
            .prepare
            .as_ref()
            .filter(helps)
            .filter(|_| self.command.mentions("prepared"))
            && let Some(folder) = self.prepared(prepare)?
        {
            let mut values = values.clone();
            let place = Values::from([(
                "prepared".into(),
                vec![folder.to_string_lossy().into_owned()],
            )]);
            values.insert("prepared".into(), prepare.arguments.expand(&place));
            let shown = folder.to_string_lossy().into_owned();
            let attempt = self.runner.run(Step {
                argv: self.command.expand(&values),
                files: &draft.files,
                keep: OUT,
                extra: Some(folder),
            })?;
            // A short cut must not be why a program fails, nor show in what its author reads.
            if attempt.succeeded
                || !(attempt.log.contains(&shown)
                    || prepare.header.is_some()
                        && MAY_BE_THE_HEADERS_FAULT
                            .iter()
                            .any(|words| attempt.log.contains(words)))
            {
                return Ok(attempt);
            }
        }
        let rounds = if self.command.mentions("source") {
            sources
        } else {
            vec![String::new()]
        };
        let mut all = Attempt {
            succeeded: true,
            ..Attempt::default()
        };
        for source in rounds {
            values.insert("source".into(), vec![source]);
            let attempt = self.runner.run(Step {
                argv: self.command.expand(&values),
                files: &draft.files,
                keep: OUT,
                extra: None,
            })?;
            if !attempt.succeeded {
                return Ok(attempt);
            }
            all.log += &attempt.log;
            all.files.extend(attempt.files);
        }
        Ok(all)
    }

    /// The folder of what `prepare` makes, if that is ready. Nobody waits for another to make it.
    fn prepared(&mut self, prepare: &Prepare) -> Result<Option<PathBuf>, Error> {
        let store = self.runner.store;
        let key = store::hash(&(prepare, &self.options, self.runner.tools));
        let usable = |record: Record| record.log.is_empty().then(|| store.files(&key));
        if let Some(record) = store.load(&key) {
            return Ok(usable(record));
        }
        let Some(_lock) = store.wish(&key, PREPARE_AT_USE) else {
            return Ok(None);
        };
        if let Some(record) = store.load(&key) {
            return Ok(usable(record));
        }
        let argv = prepare.command.expand(&self.values(&self.options));
        let attempt = self.run_own(Step {
            argv,
            files: &files_of(&prepare.files),
            keep: "",
            extra: None,
        })?;
        if attempt.is_doubtful() {
            return Ok(None);
        }
        // A toolchain that cannot prepare is not asked again.
        let log = if attempt.succeeded {
            String::new()
        } else {
            format!("failed: {}", super::capped(&attempt.log))
        };
        let record = Record {
            log,
            ..Record::default()
        };
        Ok(store
            .save(&key, &record, &attempt.files)
            .ok()
            .and_then(|()| usable(record)))
    }
}

fn suits(prepare: &Prepare, draft: &Draft) -> bool {
    let is_found = |pattern: &crate::registry::Pattern| {
        let mut sources = draft.own().into_iter().chain(draft.of(Origin::Package));
        sources.any(|index| pattern.is_match(&draft.code(index).mask))
    };
    prepare
        .header
        .as_ref()
        .is_none_or(|header| dialect::begins_by_including(draft, header))
        && !prepare.unless.as_ref().is_some_and(is_found)
}

pub(super) fn files_of(texts: &BTreeMap<String, String>) -> Vec<File> {
    texts
        .iter()
        .map(|(path, text)| File::made(path, text.as_str()))
        .collect()
}

/// A path that no compiler takes for an option, or for a file of options.
fn as_argument(path: &str) -> String {
    if path.starts_with(['-', '@', '+']) {
        format!("./{path}")
    } else {
        path.to_owned()
    }
}
