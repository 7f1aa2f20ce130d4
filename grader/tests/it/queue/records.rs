//! Which of a worker's results the coordinator may store.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use salto_files::Store;
use salto_judge::{Job, Judge, Options, ReadySuite, STORE_CAP, StopRule};
use salto_model::{Aggregation, Case, Group, Member, Silent, Suite, Tier, Verdict};
use salto_sandbox::Config;

use crate::workspace::{SUM_SH, Workspace};

#[test]
fn neither_a_judge_error_nor_an_unconfirmed_timeout_is_settled() {
    let here = Workspace::new();
    let options = Options {
        sandbox: Config::new(Tier::None),
        jobs: NonZeroUsize::MIN,
        strict: false,
        languages_file: None,
    };
    let store = Store::open(Some(&here.path("store")), STORE_CAP).unwrap();
    let judge = Judge::new(store, options).unwrap();
    let root = Group::new("", vec![Member::Case(0)], Aggregation::Sum, None);
    let suite = Suite::new(
        "sum",
        vec![Case::new("a", "1 2\n".into(), "3\n".into())],
        root,
    );
    let job = Job {
        suite: Arc::new(ReadySuite::new(suite, Duration::from_secs(10))),
        program: salto_formats::read_program(&here.write("right", SUM_SH).path("right")).unwrap(),
        stop_rule: StopRule::Never,
        reuse: true,
    };
    let mut judgement = judge.judge(&job, &Silent).unwrap();
    for (verdict, seconds, rerun, settled) in [
        (Verdict::Ac, 9, false, true),
        (Verdict::Je, 0, false, false),
        (Verdict::Tle, 11, false, false),
        (Verdict::Tle, 11, true, true),
        (Verdict::Tle, 15, false, true),
    ] {
        let case = &mut judgement.cases[0];
        (case.verdict, case.cpu, case.rerun) = (verdict, Duration::from_secs(seconds), rerun);
        assert_eq!(
            judge.is_settled(&job, &judgement),
            settled,
            "{verdict} {seconds}"
        );
    }
}
