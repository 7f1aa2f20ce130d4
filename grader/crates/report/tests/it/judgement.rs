//! What each report shows of one judgement.

use std::sync::Arc;

use salto_model::{
    CallEnd, CaseResult, Cause, Check, CheckStatus, Counterexample, Detail, Judgement, Part, Unmet,
    Verdict, Verification,
};
use salto_report::{Reveal, gradescope, html, json, junit, terminal};

use crate::fixture::*;

/// Those of the marked texts that `report` has.
fn shown(report: &str) -> String {
    let texts = [
        "sample-IN",
        "first-trap-IN",
        "second-trap-IN",
        "first-trap-ERR",
        "173",
    ];
    // A page's styles hold numbers too.
    let report = report.rsplit("</style>").next().unwrap();
    Vec::from_iter(texts.into_iter().filter(|text| report.contains(text))).join(" ")
}

#[test]
fn every_report_reveals_the_same_cases() {
    let suite = suite();
    let mut judgement = crashes(&suite);
    let check = |judgement: &Judgement, reveal, expected: &str| {
        let class = class(vec![student("a", b"", Ok(judgement.clone()))]);
        let for_students = [
            html::feedback(&class, &class.students[0], reveal),
            gradescope::results(&suite, judgement, reveal),
        ];
        let for_the_operator = [
            terminal::judgement(&suite, judgement, reveal, false),
            serde_json::to_string(&json::entry(&suite, judgement, reveal)).unwrap(),
        ];
        for report in for_students.iter().chain(&for_the_operator) {
            assert_eq!(shown(report), expected, "{reveal:?}: {report}");
        }
        for report in for_students {
            assert!(!report.contains("FOR-THE-JUDGE"));
            assert_eq!(report.contains("second-trap"), reveal == Reveal::All);
        }
    };
    check(&judgement, Reveal::None, "");
    check(&judgement, Reveal::Samples, "sample-IN");
    check(
        &judgement,
        Reveal::All,
        "sample-IN first-trap-IN second-trap-IN first-trap-ERR 173",
    );
    judgement.cases.remove(0);
    check(
        &judgement,
        Reveal::FirstFailure,
        "first-trap-IN first-trap-ERR 173",
    );
}

#[test]
fn a_faults_text_is_for_the_teacher_alone() {
    let suite = suite();
    let fault = Judgement::fault(&suite, "main.py", "THE-ANSWER");
    let class = class(vec![student("a", b"", Ok(fault.clone()))]);
    assert!(html::teachers_page(&class, &class.students[0]).contains("THE-ANSWER"));
    assert!(!html::feedback(&class, &class.students[0], Reveal::All).contains("THE-ANSWER"));
    let file: serde_json::Value =
        serde_json::from_str(&gradescope::results(&suite, &fault, Reveal::All)).unwrap();
    assert!(file.get("score").is_none() && !file.to_string().contains("THE-ANSWER"));
}

#[test]
fn a_page_shows_a_source_in_a_legacy_encoding() {
    let comment = "# 두 수를 입력받아 합을 출력하는 프로그램";
    let source = salto_files::encoding_named("cp949")
        .unwrap()
        .encode(comment)
        .0;
    let class = class(vec![student("a", &source, Ok(crashes(&suite())))]);
    assert!(html::teachers_page(&class, &class.students[0]).contains(comment));
}

#[test]
fn junit_is_well_formed_whatever_a_program_printed() {
    let edges = [
        '\u{d7ff}',
        '\u{e000}',
        '\u{fdd0}',
        '\u{fffd}',
        '\u{fffe}',
        '\u{ffff}',
        '\u{1fffe}',
        '\u{10ffff}',
    ];
    let text: String = ('\0'..='\u{a0}')
        .chain(edges)
        .chain("]]>".chars())
        .collect();
    let check = |status| Check {
        part: Part::Examples,
        subject: text.clone(),
        status,
        message: text.clone(),
    };
    let verification = Verification {
        suite: Arc::new(suite()),
        checks: [
            CheckStatus::Failed,
            CheckStatus::Warning,
            CheckStatus::Skipped,
        ]
        .map(check)
        .into(),
        examples: Vec::new(),
    };
    let unusable = json::Unusable {
        package: text.clone(),
        error: text.clone(),
    };
    let xml = junit::report(&[verification], &[unusable]).unwrap();
    let document = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(
        document
            .descendants()
            .filter(|node| node.has_tag_name("testcase"))
            .count(),
        4
    );
    assert!(xml.contains("U+FFFE"));
}

/// The terminal's report with every case, the student's page, and Gradescope's file.
fn reports(judgement: &Judgement) -> [String; 3] {
    let class = class(vec![student("a", b"", Ok(judgement.clone()))]);
    [
        terminal::judgement(&suite(), judgement, Reveal::Samples, true),
        html::feedback(&class, &class.students[0], Reveal::Samples),
        gradescope::results(&suite(), judgement, Reveal::Samples),
    ]
}

#[test]
fn a_case_with_a_part_of_its_points_is_not_shown_as_plainly_accepted() {
    let suite = suite();
    for (score, is_partial) in [(1.0, false), (0.25, true)] {
        let mut judgement = scoring(&suite, Verdict::Ac, score);
        judgement.max_score = Some(1.0);
        judgement.cases.push(CaseResult {
            score,
            ..CaseResult::blank(&suite.cases[0], Verdict::Ac)
        });
        for report in reports(&judgement) {
            let mentions = report.matches("partial").count();
            let in_verdict = report.matches("partially accepted").count();
            assert_eq!(in_verdict > 0, is_partial, "{report}");
            assert_eq!(mentions > in_verdict, is_partial, "{report}");
        }
    }
}

#[test]
fn a_failing_call_is_described_once() {
    let suite = suite();
    let call = Unmet::Call {
        call: "f(7)".into(),
        actual: Some(CallEnd::Returned("1".into())),
        expected: Some(CallEnd::Returned("4711".into())),
    };
    let detail = Detail {
        cause: Some(Cause::Unmet(call)),
        ..Detail::default()
    };
    let mut judgement = crashes(&suite);
    judgement.counterexample = Some(Counterexample {
        input: "f(7)\n".into(),
        answer: "4711\n".into(),
        shape: None,
        result: CaseResult {
            detail: Some(detail.into()),
            ..CaseResult::blank(&suite.cases[0], Verdict::Wa)
        },
    });
    for report in reports(&judgement) {
        assert!(report.contains("returned 1, expected 4711"), "{report}");
        assert_eq!(report.matches("4711").count(), 1, "{report}");
    }
}
