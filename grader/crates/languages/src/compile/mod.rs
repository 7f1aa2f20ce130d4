//! From sources to a build: compile, and on failure mend what is only packaging and try again.

mod compiler;
mod runner;

pub(crate) use runner::{Runner, Step};

use salto_model::Wrapper;

use self::compiler::Compiler;
use self::runner::Attempt;
use crate::builder::Tools;
use crate::draft::{Draft, Repairs};
use crate::executable::Launch;
use crate::file::File;
use crate::registry::Retry;
use crate::registry::template::Values;
use crate::store::{Product, Record};
use crate::{Error, driver, script};
use crate::{Syntax, dialect::Stage};

/// How often a program is mended and compiled again, at each stage.
const MOST_ROUNDS: usize = 4;
const LONGEST_LOG: usize = 16 << 10;

pub(crate) fn build<'a>(
    runner: Runner<'a>,
    mut draft: Draft<'a>,
    included: Vec<File>,
    wrapper: Option<&Wrapper>,
) -> Result<Product, Error> {
    let (language, tools) = (draft.language, runner.tools);
    if let Err(refusal) = draft.arrange(included, wrapper) {
        let mut product = Product::refused(refusal);
        product.record.notes = draft.notes;
        return Ok(product);
    }
    draft
        .files
        .retain(|file| !language.files.contains_key(&file.path));
    draft.files.extend(compiler::files_of(&language.files));
    if !language.own_stack.is_empty() && salto_sandbox::stack_ceiling().is_some() {
        draft
            .files
            .push(File::made(compiler::STACK_SOURCE, include_str!("stack.c")));
    }

    let mut attempt = Attempt {
        succeeded: true,
        ..Attempt::default()
    };
    if let Some(command) = &language.compile {
        let mut compiler = Compiler::new(runner, language, command)?;
        attempt = compile_and_mend(&mut compiler, &mut draft)?;
        if !attempt.succeeded && !attempt.stopped {
            compiler.check_health()?;
        }
    }
    let mut log = capped(&attempt.log);
    if let Some(run) = language
        .run
        .as_ref()
        .filter(|_| attempt.succeeded && draft.obstacle.is_none())
    {
        let mut values = tool_values(tools);
        values.insert("main".into(), vec![format!("{{build}}/{}", draft.main)]);
        values.insert("class".into(), vec![draft.class.clone()]);
        let is_shell = language.syntax == Syntax::Shell;
        let used = tools
            .iter()
            .filter(|(name, _)| is_shell || run.tools().any(|own| own == *name));
        let launch = Launch {
            argv: run.expand(&values),
            env: is_shell
                .then(|| script::search_path(tools))
                .into_iter()
                .chain(language.env.clone())
                .collect(),
            reads: script::reads(used.map(|(_, tool)| tool)),
            data: draft.data(),
            out_of_memory: language.out_of_memory.clone(),
        };
        let interpreted = run.mentions("main") || language.compile.is_none();
        draft
            .files
            .retain(|file| interpreted || launch.data.contains(&file.path));
        draft.files.extend(attempt.files);
        let record = Record {
            notes: draft.notes,
            log,
            launch: Some(launch),
        };
        return Ok(Product {
            record,
            files: draft.files,
            doubtful: false,
        });
    }
    let reason = if attempt.succeeded {
        draft.obstacle.take()
    } else {
        driver::explain(&draft, &attempt.log)
    };
    if let Some(reason) = reason {
        log = format!("{reason}\n{log}");
    }
    Ok(Product {
        record: Record {
            notes: draft.notes,
            log,
            launch: None,
        },
        files: Vec::new(),
        doubtful: attempt.is_doubtful(),
    })
}

/// Tries the least change first: small mends, then another standard, then new names. If nothing
/// helps, the errors shown are those of the usual standard and the program's own names.
fn compile_and_mend(compiler: &mut Compiler, draft: &mut Draft) -> Result<Attempt, Error> {
    let first = compiler.compile(draft, &[])?;
    let attempt = settle(compiler, draft, &[], first)?;
    if attempt.is_final() {
        return Ok(attempt);
    }
    let repairs = draft.repairs;
    let allowed = |retry: &&Retry| {
        (retry.repair.is_none() || repairs != Repairs::None) && suits(retry, &attempt.log)
    };
    for retry in draft.language.retries.iter().filter(allowed) {
        let (mut retried, options) = (draft.clone(), retry.options.words());
        let again = compiler.compile(&retried, options)?;
        let again = settle(compiler, &mut retried, options, again)?;
        if again.succeeded || again.is_doubtful() {
            *draft = retried;
            draft
                .notes
                .extend(retry.repair.clone().filter(|_| again.succeeded));
            return Ok(again);
        }
    }
    let mut renamed = draft.clone();
    let mut again = mend(compiler, &mut renamed, &[], attempt.clone(), Stage::Names)?;
    if renamed.notes != draft.notes {
        again = settle(compiler, &mut renamed, &[], again)?;
    }
    Ok(better(draft, attempt, renamed, again))
}

/// Makes the small mends, and then connects a driver to the function if that is all that is wrong.
fn settle(
    compiler: &mut Compiler,
    draft: &mut Draft,
    options: &[String],
    attempt: Attempt,
) -> Result<Attempt, Error> {
    let attempt = mend(compiler, draft, options, attempt, Stage::Small)?;
    if attempt.is_final() || !draft.driven {
        return Ok(attempt);
    }
    let mut connected = draft.clone();
    let again = mend(
        compiler,
        &mut connected,
        options,
        attempt.clone(),
        Stage::Driver,
    )?;
    Ok(better(draft, attempt, connected, again))
}

/// Keeps a changed draft only if its attempt came to something.
fn better<'a>(
    draft: &mut Draft<'a>,
    attempt: Attempt,
    changed: Draft<'a>,
    again: Attempt,
) -> Attempt {
    if !again.is_final() {
        return attempt;
    }
    *draft = changed;
    again
}

fn mend(
    compiler: &mut Compiler,
    draft: &mut Draft,
    options: &[String],
    mut attempt: Attempt,
    stage: Stage,
) -> Result<Attempt, Error> {
    for _ in 0..MOST_ROUNDS {
        let mut mended = draft.clone();
        if attempt.stopped
            || draft.repairs != Repairs::All
            || !draft.language.syntax.mend(&mut mended, &attempt.log, stage)
        {
            break;
        }
        let again = compiler.compile(&mended, options)?;
        if attempt.succeeded && !again.succeeded && !again.is_doubtful() {
            break;
        }
        (*draft, attempt) = (mended, again);
    }
    Ok(attempt)
}

fn suits(retry: &Retry, log: &str) -> bool {
    let first_error = log
        .lines()
        .find(|line| line.contains("error"))
        .unwrap_or(log);
    retry.when.as_ref().is_none_or(|when| when.is_match(log))
        && !retry
            .unless
            .as_ref()
            .is_some_and(|unless| unless.is_match(first_error))
}

fn tool_values(tools: &Tools) -> Values {
    tools
        .iter()
        .map(|(name, tool)| {
            (
                format!("tool:{name}"),
                vec![tool.path.to_string_lossy().into_owned()],
            )
        })
        .collect()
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
