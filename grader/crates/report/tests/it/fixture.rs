//! A problem and its results, with no program run.

use std::sync::Arc;

use salto_model::class::{Assignment, Class, Entry, Student, Ungraded};
use salto_model::{
    Aggregation, Case, CaseResult, Cause, Detail, End, Group, Judgement, Member, Program, Source,
    SourceFile, Suite, Tier, Verdict,
};

/// A sample and two secret cases. Each one's input is its name and `-IN`.
pub fn suite() -> Suite {
    let case = |name: &str| Case {
        sample: name == "sample",
        ..Case::new(
            name,
            format!("{name}-IN\n").into_bytes().into(),
            Vec::new().into(),
        )
    };
    let root = Group::new(
        "",
        (0..3).map(Member::Case).collect(),
        Aggregation::Sum,
        Some(100.0),
    );
    Suite::new(
        "sum",
        ["sample", "first-trap", "second-trap"].map(case).into(),
        root,
    )
}

/// A program that exits with status 173 on every secret case, and whose checker says `FOR-THE-JUDGE`.
pub fn crashes(suite: &Suite) -> Judgement {
    let result = |(index, case): (usize, &Case)| CaseResult {
        index,
        detail: Some(Box::new(Detail {
            cause: Some(Cause::Crash(End::Exited(if case.sample { 1 } else { 173 }))),
            stderr: format!("{}-ERR", case.name),
            judge_message: "FOR-THE-JUDGE".into(),
            ..Detail::default()
        })),
        ..CaseResult::blank(case, Verdict::Rte)
    };
    Judgement {
        cases: suite.cases.iter().enumerate().map(result).collect(),
        ..scoring(suite, Verdict::Rte, 0.0)
    }
}

pub fn scoring(suite: &Suite, verdict: Verdict, score: f64) -> Judgement {
    Judgement {
        verdict,
        score: Some(score),
        ..Judgement::blank(suite, "main.py")
    }
}

pub fn student(id: &str, source: &[u8], result: Result<Judgement, Ungraded>) -> Student {
    let file = SourceFile {
        path: "main.py".into(),
        content: source.to_vec().into(),
        executable: false,
    };
    let program = result
        .is_ok()
        .then(|| Program::new("main.py", Source::Files(vec![file])));
    Student {
        id: id.into(),
        name: format!("Student {id}"),
        slug: id.into(),
        entries: vec![Entry {
            program,
            result,
            weight: 1.0,
        }],
        feedback_path: Some(format!("{id}/feedback.html")),
        ..Student::default()
    }
}

pub fn class(students: Vec<Student>) -> Class {
    Class {
        problems: vec![Assignment {
            title: "Sum".into(),
            suite: Arc::new(suite()),
            weight: 1.0,
        }],
        students,
        platform: "a test",
        upload_steps: &["Upload the marks first."],
        roster: None,
        sandbox: Tier::None,
        setup_warnings: Vec::new(),
        policy: None,
        identical: Vec::new(),
        warnings: Vec::new(),
    }
}
