//! A language's `compile` command on this machine, with the options that work here.

mod prepared;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use super::capped;
use super::runner::{Attempt, OUT, Runner, Step};
use crate::custom_build::CustomBuild;
use crate::file::File;
use crate::registry::template::{Template, Values};
use crate::stored;
use crate::working_copy::{Repairs, WorkingCopy};
use crate::{Error, Language, function, instrument, resident, toolchain};

/// Preparing costs as much as several plain compilations, so it is done only at this use.
const PREPARE_AT_USE: u64 = 3;

pub(crate) struct Compiler<'a> {
    runner: Runner<'a>,
    language: &'a Language,
    command: &'a Template,
    options: Vec<String>,
    /// Whether `options` has any that a build without repairs would not have.
    pub has_repair_options: bool,
    /// Whether any attempt so far may have failed because something is not installed.
    pub may_lack_dependency: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(
        runner: Runner<'a>,
        language: &'a Language,
        command: &'a Template,
        repairs: Repairs,
    ) -> Result<Self, Error> {
        let mut compiler = Self {
            runner,
            language,
            command,
            options: Vec::new(),
            has_repair_options: false,
            may_lack_dependency: false,
        };
        if !command.mentions("options")
            || language.options.is_empty() && language.repair_options.is_empty()
        {
            return Ok(compiler);
        }
        let (store, key) = (compiler.runner.store, compiler.key("options", &()));
        let (options, repair_options) = match stored::load_fact(store, key) {
            Some(found) => found,
            None => compiler
                .working_options()
                .inspect(|found| stored::save_fact(store, key, found))?,
        };
        compiler.options = options;
        if repairs == Repairs::All {
            compiler.has_repair_options = !repair_options.is_empty();
            compiler.options.extend(repair_options);
        }
        Ok(compiler)
    }

    /// The key of what depends on `parts`, the language and the installed toolchain.
    fn key(&self, kind: &str, parts: &impl serde::Serialize) -> blake3::Hash {
        stored::key(
            kind,
            &(
                parts,
                self.language,
                self.runner.tools,
                self.runner.libraries,
            ),
        )
    }

    /// The options and the repair options with which this machine compiles the sample.
    fn working_options(&mut self) -> Result<(Vec<String>, Vec<String>), Error> {
        let Language {
            options: choices,
            repair_options,
            ..
        } = self.language;
        let best = |choices: &[Vec<String>]| -> Vec<String> {
            choices
                .iter()
                .filter_map(|choice| choice.first().cloned())
                .collect()
        };
        if self
            .compile_sample(&[best(choices), best(repair_options)].concat())?
            .succeeded
        {
            return Ok((best(choices), best(repair_options)));
        }
        self.check_health()?;
        let mut options = Vec::new();
        self.add_working(choices, &mut options)?;
        let usual = options.len();
        self.add_working(repair_options, &mut options)?;
        let for_repairs = options.split_off(usual);
        Ok((options, for_repairs))
    }

    /// Adds to `options` the first of each choice that the compiler takes.
    fn add_working(
        &mut self,
        choices: &[Vec<String>],
        options: &mut Vec<String>,
    ) -> Result<(), Error> {
        for choice in choices {
            for option in choice {
                options.push(option.clone());
                if self.compile_sample(options)?.succeeded {
                    break;
                }
                options.pop();
            }
        }
        Ok(())
    }

    /// Fails if the compiler cannot even compile the language's sample.
    pub fn check_health(&mut self) -> Result<(), Error> {
        let attempt = self.compile_sample(&self.options.clone())?;
        if attempt.succeeded {
            return Ok(());
        }
        Err(Error::BrokenCompiler {
            language: self.language.name.clone(),
            log: capped(&attempt.log),
        })
    }

    fn compile_sample(&mut self, options: &[String]) -> Result<Attempt, Error> {
        let files = [
            File::generated_from(&self.language.sample),
            File::generated_from(&self.language.files),
        ]
        .concat();
        let Some(main) = self.language.sample.keys().next() else {
            return Ok(Attempt::success());
        };
        let mut values = self.values(options);
        values.extend(["sources", "source", "main"].map(|name| (name.into(), vec![main.clone()])));
        values.insert("class".into(), vec![files[0].stem().to_owned()]);
        let prepare = self.language.prepare.as_ref();
        let prepare = prepare.filter(|prepare| prepare.at_once);
        let folder = prepare.and_then(|prepare| self.prepared(prepare));
        if let Some((prepare, folder)) = prepare.zip(folder.as_deref()) {
            values.insert("prepared".into(), prepare.arguments_for(folder));
        }
        self.runner.run_with_usual_limits(Step {
            argv: self.command.expand(&values),
            files: &files,
            keep: OUT,
            also_readable: folder,
        })
    }

    fn values(&self, options: &[String]) -> Values {
        let mut values = toolchain::placeholders(self.runner.tools);
        values.insert("options".into(), options.to_vec());
        values.insert("out".into(), vec![OUT.into()]);
        values.insert("prepared".into(), Vec::new());
        values.insert("header_folders".into(), vec![".".into()]);
        values
    }

    /// Compiles `copy`, with its driver if the problem calls functions.
    pub fn compile(&mut self, copy: &WorkingCopy, changes: &[String]) -> Result<Attempt, Error> {
        function::compile_with_driver(copy, |copy| self.compile_as_is(copy, changes))
    }

    /// Compiles `copy`. `changes` replace the options that are the same up to their `=`.
    pub fn compile_as_is(
        &mut self,
        copy: &WorkingCopy,
        changes: &[String],
    ) -> Result<Attempt, Error> {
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
        let mut options: Vec<String> = kept
            .chain(changes.iter().filter(|change| !change.starts_with('!')))
            .cloned()
            .collect();
        options.retain(|option| !CustomBuild::overrides(&copy.flags, option));
        let mut files = copy.files.clone();
        let is_too_low = |ceiling| self.runner.stack.is_none_or(|stated| stated > ceiling);
        if !self.language.own_stack.is_empty()
            && salto_sandbox::stack_ceiling().is_some_and(is_too_low)
            && !instrument::is_sanitized(&files)
        {
            files.push(File::generated(
                ".salto/stack.c",
                include_str!("../stack.c"),
            ));
            options.extend_from_slice(&self.language.own_stack);
        }
        let headers = files
            .iter()
            .filter(|file| self.language.has_header(&file.path) && !file.folder().is_empty());
        let folders: BTreeSet<String> = headers
            .map(|file| as_argument(file.folder()))
            .chain([".".into()])
            .collect();
        let mut values = self.values(&options);
        values.insert("header_folders".into(), folders.into_iter().collect());
        values.insert("main".into(), vec![as_argument(&copy.main)]);
        values.insert("class".into(), vec![copy.class.clone()]);
        values.insert("flags".into(), copy.flags.clone());
        values.insert(
            "sources".into(),
            copy.compiled()
                .into_iter()
                .map(|index| as_argument(&files[index].path))
                .collect(),
        );

        if let Some(attempt) = self.compile_shared(copy, &values, &files) {
            return Ok(attempt);
        }
        let prepare = self.language.prepare.as_ref();
        let prepare = prepare.filter(|prepare| {
            changes.is_empty()
                && self.command.mentions("prepared")
                && prepared::can_use(prepare, copy)
        });
        let quick = prepare
            .map(|prepare| self.compile_prepared(prepare, values.clone(), &files))
            .transpose()?;
        let attempt = match quick.flatten() {
            Some(attempt) => attempt,
            None => self.compile_plainly(values, &files)?,
        };
        let names_dependency = self
            .language
            .missing_dependency
            .as_ref()
            .is_none_or(|pattern| pattern.is_match(&attempt.log));
        self.may_lack_dependency |=
            !attempt.succeeded && (names_dependency || attempt.may_be_hosts_fault);
        Ok(attempt)
    }

    /// The flags come last, so that they override the command's own, and libraries follow the sources.
    fn argv(&self, values: &Values) -> Vec<String> {
        let mut argv = self.command.expand(values);
        // No later flag can undo stripping.
        argv.retain(|word| word != "-s" || !values["flags"].iter().any(|flag| flag == "-g"));
        [argv, values["flags"].clone()].concat()
    }

    /// Tries the `javac` that stays running, once this process has had a few Java programs. `None`
    /// unless that succeeds.
    fn compile_shared(
        &mut self,
        copy: &WorkingCopy,
        values: &Values,
        files: &[File],
    ) -> Option<Attempt> {
        static USES: AtomicU64 = AtomicU64::new(1);
        if !resident::may_share_compiler(copy)
            || USES.fetch_add(1, Ordering::Relaxed) < PREPARE_AT_USE
        {
            return None;
        }
        self.runner.run_in_shared_javac(&Step {
            argv: self.argv(values),
            files,
            keep: OUT,
            also_readable: None,
        })
    }

    fn compile_plainly(&mut self, mut values: Values, files: &[File]) -> Result<Attempt, Error> {
        let each = if self.command.mentions("source") {
            values["sources"].clone()
        } else {
            vec![String::new()]
        };
        let mut all = Attempt::success();
        for source in each {
            values.insert("source".into(), vec![source]);
            let attempt = self.runner.run(Step {
                argv: self.argv(&values),
                files,
                keep: OUT,
                also_readable: None,
            })?;
            if !attempt.succeeded {
                return Ok(attempt);
            }
            all.log += &attempt.log;
            all.files.extend(attempt.files);
        }
        Ok(all)
    }
}

/// A path that no compiler takes for an option, or for a file of options.
fn as_argument(path: &str) -> String {
    if path.starts_with(['-', '@', '+']) {
        format!("./{path}")
    } else {
        path.to_owned()
    }
}
