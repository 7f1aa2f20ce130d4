//! Names the line at which each failing submission goes wrong on a case of the suite. Reports show
//! it only to a reader who may see that case.

use std::sync::Arc;

use salto_judge::{Judge, ReadySuite};
use salto_model::{Invocation, Judgement, Program, Progress, Verdict};

/// Diagnoses each judgement's first failure and its first failing sample.
pub fn diagnose(
    judge: &Judge,
    suite: &Arc<ReadySuite>,
    judged: &mut [(Program, &mut Judgement)],
    reuse: bool,
    progress: &dyn Progress,
) {
    let mut failed: Vec<_> = judged
        .iter_mut()
        .filter(|(_, own)| own.verdict != Verdict::Je && own.failures().next().is_some())
        .collect();
    progress.start("looking for the failing lines", failed.len() as u64);
    let found = judge.map(&failed, |(program, judgement)| {
        let failures = || {
            judgement.failures().filter(|result| {
                !matches!(suite.cases[result.index].invocation, Invocation::Check(_))
            })
        };
        let crash = failures().find(|result| result.sample && result.verdict == Verdict::Rte);
        let mut results: Vec<_> = failures()
            .take(1)
            .chain(crash.or_else(|| failures().find(|result| result.sample)))
            .cloned()
            .collect();
        results.dedup_by_key(|result| result.index);
        let built = judge.counted_build(suite, program)?;
        for result in &mut results {
            judge.diagnose(
                suite,
                program,
                &built,
                &suite.cases[result.index],
                result,
                reuse,
            )?;
        }
        progress.advance(1);
        Ok::<_, salto_judge::Error>(results)
    });
    judge.store().flush();
    for ((program, judgement), found) in failed.iter_mut().zip(found) {
        for result in found
            .inspect_err(|error| {
                progress.warn(&format!(
                    "no failing line was sought for {}: {error}",
                    program.name
                ))
            })
            .unwrap_or_default()
        {
            if let Some(own) = judgement
                .cases
                .iter_mut()
                .find(|own| own.index == result.index)
            {
                *own = result;
            }
        }
    }
}
