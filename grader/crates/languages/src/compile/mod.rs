//! From sources to a build: compile, and on failure repair what is only packaging and try again.

mod compiler;
mod runner;

pub(crate) use runner::{OUT, Runner, Step, failure_of};
use salto_model::BuildNote;

pub(crate) use self::compiler::Compiler;
pub(crate) use self::runner::Attempt;
use crate::custom_build::{CustomBuild, check_teachers_part};
use crate::executable::Launch;
use crate::function::Driver;
use crate::inputs::Inputs;
use crate::registry::Retry;
use crate::repair::{self, Stage};
use crate::stored::{Product, Record};
use crate::toolchain::{self, Tools};
use crate::working_copy::{Repairs, WorkingCopy};
use crate::{Difference, Error, Language, Syntax, driver, resident};

/// How often a program is repaired and compiled again, at each stage.
const MOST_ROUNDS: usize = 4;
const LONGEST_LOG: usize = 16 << 10;

pub(crate) fn build(
    mut runner: Runner,
    language: &Language,
    inputs: &Inputs,
) -> Result<Product, Error> {
    let arranged = |repairs| {
        let mut copy = WorkingCopy::new(
            language,
            inputs.files.clone(),
            repairs,
            &inputs.case_extras,
            inputs.entry_point.as_deref(),
        );
        let refusal = copy
            .arrange(&inputs.included, inputs.wrapper.as_ref())
            .err();
        inputs.custom.add_to(&mut copy);
        (copy, refusal)
    };
    let (mut copy, refusal) = arranged(inputs.repairs);
    let mut has_repair_options = false;
    let mut product = match (refusal.clone(), &language.compile) {
        (Some(refusal), _) => refusal.into(),
        (None, None) => finish(&copy, Attempt::success(), &inputs.tools),
        (None, Some(command)) => {
            let mut compiler = Compiler::new(runner.reborrow(), language, command, inputs.repairs)?;
            let attempt = compile_and_repair(&mut compiler, &mut copy)?;
            has_repair_options = compiler.has_repair_options;
            let is_provisional = !attempt.is_final() && compiler.may_lack_dependency;
            // A compile error is the student's only if the machine and the teacher's files are sound.
            if !attempt.is_final() {
                compiler.check_health()?;
                check_teachers_part(&mut runner, Some(language), inputs, &attempt.log)?;
            }
            Product {
                is_provisional,
                ..finish(&copy, attempt, &inputs.tools)
            }
        }
    };
    if inputs.repairs == Repairs::All {
        // Every repair shows as an edit of the working copy, a note or a repair option.
        let (strict, strict_refusal) = arranged(Repairs::None);
        if copy.notes.iter().any(|note| !strict.notes.contains(note)) {
            product.record.difference = Difference::Noted;
        } else if has_repair_options || refusal != strict_refusal || !copy.is_same_program(&strict)
        {
            product.record.difference = Difference::Silent;
        }
    }
    product.record.notes.splice(..0, copy.notes);
    if let Some(launch) = &mut product.record.launch {
        inputs.custom.link(launch, &mut product.files);
    }
    Ok(product)
}

/// The build that follows from the last `attempt` to compile `copy`.
fn finish(copy: &WorkingCopy, attempt: Attempt, tools: &Tools) -> Product {
    let language = copy.language;
    let log = capped(&attempt.log);
    let (refusal, driver) = match attempt.succeeded.then(|| Driver::of(copy, &attempt)) {
        None => (driver::missing_function(copy, &attempt.log), None),
        Some(Err(refusal)) => (Some(refusal), None),
        Some(Ok(None)) => (copy.cannot_start.clone(), None),
        Some(Ok(driver)) => (None, driver),
    };
    let Some(run) = language
        .run
        .as_ref()
        .filter(|_| attempt.succeeded && refusal.is_none())
    else {
        let log = refusal
            .map(|refusal| format!("{refusal}\n"))
            .unwrap_or_default()
            + &log;
        return Product {
            record: Record {
                log,
                ..Record::default()
            },
            ..Product::default()
        };
    };
    let argv = |main: &str, class: &str| {
        let mut values = toolchain::placeholders(tools);
        values.insert("main".into(), vec![format!("{{build}}/{main}")]);
        values.insert("class".into(), vec![class.to_owned()]);
        run.expand(&values)
    };
    let call_argv = driver
        .as_ref()
        .map(|driver| argv(&driver.main, &driver.class));
    let driver = driver.unwrap_or_default();
    let is_shell = language.syntax == Syntax::Shell;
    let used = tools
        .iter()
        .filter(|(name, _)| is_shell || run.tools().any(|own| own == *name));
    let launch = Launch {
        // A driver that gets no call says that the program has no `main`.
        argv: call_argv
            .clone()
            .filter(|_| copy.cannot_start.is_some())
            .unwrap_or_else(|| argv(&copy.main, &copy.class)),
        call_argv,
        functions: driver.functions,
        env: is_shell
            .then(|| toolchain::search_path(tools))
            .into_iter()
            .chain(language.env.clone())
            .collect(),
        reads: toolchain::readable(used.map(|(_, tool)| tool)),
        data: copy.data.clone(),
        out_of_memory: language.out_of_memory.clone(),
        stack: None,
        runtime: resident::Runtime::of(copy),
    };
    let is_interpreted = run.mentions("main") || language.compile.is_none();
    let kept = copy
        .files
        .iter()
        .filter(|file| is_interpreted || copy.data.contains(&file.path));
    Product {
        files: kept
            .cloned()
            .chain(attempt.files)
            .chain(driver.files)
            .chain(resident::python_file(copy))
            .collect(),
        record: Record {
            notes: driver.notes,
            log,
            launch: Some(launch),
            ..Record::default()
        },
        is_provisional: false,
    }
}

/// Tries the least change first: small repairs, then other options, then new names. If nothing
/// helps, the errors shown are those of the usual options and the program's own names.
fn compile_and_repair(compiler: &mut Compiler, copy: &mut WorkingCopy) -> Result<Attempt, Error> {
    let first = compiler.compile(copy, &[])?;
    let attempt = repair_and_connect(compiler, copy, &[], first)?;
    if attempt.is_final() {
        return Ok(attempt);
    }
    let may_repair = copy.repairs != Repairs::None;
    let applies = |retry: &&Retry| {
        (retry.repair.is_none() || may_repair)
            && retry.applies_to(&attempt.log)
            && CustomBuild::allows(&copy.flags, retry)
    };
    for retry in copy.language.retries.iter().filter(applies) {
        let (mut retried, options) = (copy.clone(), retry.options.words());
        let again = compiler.compile(&retried, options)?;
        let again = repair_and_connect(compiler, &mut retried, options, again)?;
        if again.succeeded {
            *copy = retried;
            copy.notes
                .extend(retry.repair.clone().map(BuildNote::CompilerOptions));
            return Ok(again);
        }
    }
    let mut renamed = copy.clone();
    let mut again = repair_stage(compiler, &mut renamed, &[], attempt.clone(), Stage::Names)?;
    if renamed.notes != copy.notes {
        again = repair_and_connect(compiler, &mut renamed, &[], again)?;
    }
    if !again.is_final() {
        return Ok(attempt);
    }
    *copy = renamed;
    Ok(again)
}

/// Makes the small repairs, and then connects a driver to the function if that is all that is wrong.
fn repair_and_connect(
    compiler: &mut Compiler,
    copy: &mut WorkingCopy,
    options: &[String],
    attempt: Attempt,
) -> Result<Attempt, Error> {
    let attempt = repair_stage(compiler, copy, options, attempt, Stage::Small)?;
    if attempt.is_final() || !copy.has_driver {
        return Ok(attempt);
    }
    let mut connected = copy.clone();
    let again = repair_stage(
        compiler,
        &mut connected,
        options,
        attempt.clone(),
        Stage::Driver,
    )?;
    if !again.is_final() {
        return Ok(attempt);
    }
    *copy = connected;
    Ok(again)
}

/// Repairs and compiles again for as long as the log calls for repairs of this stage.
fn repair_stage(
    compiler: &mut Compiler,
    copy: &mut WorkingCopy,
    options: &[String],
    mut attempt: Attempt,
    stage: Stage,
) -> Result<Attempt, Error> {
    for _ in 0..MOST_ROUNDS {
        let mut repaired = copy.clone();
        if attempt.hit_limit
            || copy.repairs != Repairs::All
            || stage != Stage::Driver && CustomBuild::forbids_warnings(&copy.flags)
            || !repair::after_compiling(&mut repaired, &attempt.log, stage)
        {
            break;
        }
        let again = compiler.compile(&repaired, options)?;
        if attempt.succeeded && !again.succeeded {
            break;
        }
        (*copy, attempt) = (repaired, again);
    }
    Ok(attempt)
}

/// The start of a log, where the first error is.
pub(crate) fn capped(log: &str) -> String {
    if log.len() <= LONGEST_LOG {
        return log.to_owned();
    }
    let kept = &log[..log.floor_char_boundary(LONGEST_LOG)];
    format!(
        "{kept}\n[{} more bytes are left out]\n",
        log.len() - kept.len()
    )
}
