//! The parsers that salto has of its own survive damaged input.
//!
//! Each test damages good samples at random, from a fixed seed. `SALTO_FUZZ_SECONDS=120` makes each
//! go on for that long.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use salto_classroom::Intake;
use salto_judge::compare::{Finding, compare};
use salto_model::{Comparison, JutgeKind};

const ROUNDS: u64 = 1500;
#[rustfmt::skip]
const ODDITIES: [&str; 20] = [
    "", " ", "\n", "\r", "\0", "-", "0", "-1", "1e999", "nan", "4294967296", "99999999999999999999", "_", ".", "(", ")", "\"", "\\", "é", "\u{feff}",
];

/// One of `samples` after a few cuts, splices and odd insertions.
fn damaged(random: &mut ChaCha8Rng, samples: &[&[u8]]) -> Vec<u8> {
    let piece = |random: &mut ChaCha8Rng, len: usize, most: usize| {
        let start = random.random_range(0..=len);
        start..len.min(start + random.random_range(0..=most))
    };
    let mut bytes = samples.choose(random).unwrap().to_vec();
    for _ in 0..random.random_range(0..4) {
        let other = samples.choose(random).unwrap();
        let new = match random.random_range(0..4) {
            0 => vec![random.random()],
            1 => ODDITIES.choose(random).unwrap().as_bytes().to_vec(),
            2 => other[piece(random, other.len(), 1)].to_vec(),
            _ => other[piece(random, other.len(), 24)].to_vec(),
        };
        let most = *[0, 1, 1, 12].choose(random).unwrap();
        bytes.splice(piece(random, bytes.len(), most), new);
    }
    bytes
}

/// Gives `check` one damaged text per list of samples, again and again. It says whether they were
/// accepted, and some must be, or the damage is too crude to reach far.
fn fuzz<const N: usize>(samples: [&[&[u8]]; N], check: impl Fn([&[u8]; N]) -> bool) {
    let seconds = std::env::var("SALTO_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let (mut random, mut rounds, mut accepted) = (ChaCha8Rng::seed_from_u64(1), 0, 0);
    while rounds < ROUNDS || Instant::now() < end {
        let texts = samples.map(|samples| damaged(&mut random, samples));
        let shown = || texts.each_ref().map(|text| text.escape_ascii().to_string());
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            check(texts.each_ref().map(Vec::as_slice))
        }));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("round {rounds}: {:?}", shown())));
        rounds += 1;
    }
    eprintln!("{rounds} rounds, {accepted} accepted");
    assert!(accepted > 0 && accepted < rounds);
}

#[test]
fn checktestdata_scripts_never_panic() {
    let scripts: &[&[u8]] = &[
        b"INT(1,9,n) NEWLINE REPI(i,n,SPACE) INT(-2^31,2^31-1,a[i]) END NEWLINE ASSERT(UNIQUE(a) && a[0]%n/2*3 < 99)",
        b"SET(k=0) WHILE(!MATCH(\"\\n\") && k<9) REGEX(\"[a-z0-9]{1,5}\",s) SET(k=k+STRLEN(s)) END NEWLINE FLOATP(0,1e3,0,4,x,FIXED) NEWLINE EOF",
        b"INT(0,9,n) NEWLINE IF(n>2 || ISEOF) REP(n,STRING(\" \")) FLOAT(-9.5,9.5,f[n,1]) END ELSE UNSET(n) END NEWLINE # note",
    ];
    let inputs: &[&[u8]] = &[b"3\n1 -2 3\n", b"ab1\n2.50\n"];
    fuzz([scripts, inputs], |[script, input]| {
        salto_formats::check_ctd(script, input).is_ok()
    });
}

#[test]
fn comparisons_accept_an_answer_as_its_own_output_and_point_within_the_texts() {
    let modes = [
        "tokens",
        "lines ignore-case",
        "exact",
        "any-order float=1e-6",
        "prompts absolute=0.1",
        "same-spacing relative=1e-3 exact-integers",
    ];
    let text = str::to_owned;
    let kinds = [
        JutgeKind::Std,
        JutgeKind::Loosy,
        JutgeKind::Elastic {
            separator: text("\n"),
        },
        JutgeKind::Elastic2 {
            outer: text("\n"),
            inner: text(","),
            starting: text("{"),
            ending: text("}"),
        },
        JutgeKind::Epsilon {
            epsilon: 0.01,
            relative: true,
        },
    ];
    let jutge = kinds.map(|kind| Comparison::Jutge {
        kind,
        presentation_error: true,
    });
    let comparisons: Vec<Comparison> = modes
        .iter()
        .map(|mode| mode.parse().unwrap())
        .chain(jutge)
        .collect();
    let texts: &[&[u8]] = &[
        b"1.5\n-2e3\n7\n",
        b"Enter n: Case 1: 7\nYES 0.0\n",
        b"{a,b}\n{}\n",
    ];
    fuzz([texts, texts], |[answer, output]| {
        let findings = comparisons.iter().map(|comparison| {
            let find = |output| {
                compare(comparison, &|| Ok(Box::new(answer)), &|| {
                    Ok(Box::new(output))
                })
                .unwrap()
            };
            assert_eq!(find(answer), Finding::Same, "{comparison:?}");
            if let Finding::Different(place) | Finding::Presentation(place) = find(output) {
                assert!(
                    place.answer <= answer.len() as u64 && place.output <= output.len() as u64,
                    "{comparison:?}"
                );
            }
            find(output)
        });
        findings.collect::<Vec<_>>().contains(&Finding::Same)
    });
}

#[test]
fn a_download_of_any_names_is_read_or_refused() {
    use std::os::unix::ffi::OsStrExt;
    let names: &[&[u8]] = &[
        b"Student A_4711_assignsubmission_file/src/main.py",
        b"Student B_4712_assignsubmission_file_knight (1).c",
        b"studentc_LATE_12345_987654_Main-1.java",
        b"Lab 1_studentd_attempt_2026-01-31-02-51-33_robot.py",
        b"knight/20260001_studente.cpp",
    ];
    let registry = salto_languages::Registry::built_in();
    fuzz([names, names], |names| {
        let folder = tempfile::tempdir().unwrap();
        let download = folder.path().join("download");
        for name in names {
            let parts = name
                .split(|&byte| byte == b'/')
                .filter(|part| ![&b""[..], b".", b".."].contains(part));
            let path = parts.fold(download.clone(), |path, part| {
                path.join(std::ffi::OsStr::from_bytes(part))
            });
            // Not every name can be a file's.
            let _ = std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(&path, "main\n"));
        }
        let problems = vec!["knight".to_owned(), "robot".to_owned()];
        let intake = Intake::new(problems, &registry, folder.path().into());
        intake.read(&download, &mut |_| Ok(())).is_ok_and(|read| {
            read.uploads
                .iter()
                .any(|upload| upload.programs.iter().any(Result::is_ok))
        })
    });
}

#[test]
fn any_policy_is_refused_or_gives_marks_within_bounds() {
    use salto_classroom::{Batch, GradedProblem, Policy, Request};
    use salto_model::{Aggregation, Group, Suite, Tier};
    let policies: &[&[u8]] = &[
        b"due: 2026-03-01 23:59\nlate: {grace: 15 min, per_day: 10%, at_most: 50%}\nweights: {sum: 2}\n",
        b"timezone: Europe/Berlin\ndue: 9999-12-31T23:59+14:00\nlate: {flat: 20%}\nteams: [[a, b]]\n",
        b"due: 0000-01-01 UTC\nstudents:\n  a: {due: 2026-03-29 02:30 America/New_York, adjust: -10}\n  b: {total: 75, comment: Fine.}\n",
    ];
    let times: &[&[u8]] = &[
        b"Monday, 2 March 2026, 12:30 AM",
        b"9999-12-31T23:59:59-12:00",
    ];
    let workspace = crate::workspace::Workspace::new();
    workspace.write("class/a.sh", "echo\n");
    let store =
        salto_files::Store::open(Some(&workspace.path("store")), salto_judge::STORE_CAP).unwrap();
    let registry = salto_languages::Registry::built_in();
    let suite = Suite::new(
        "sum",
        Vec::new(),
        Group::new("", Vec::new(), Aggregation::Sum, Some(100.0)),
    );
    let problem = GradedProblem {
        title: "Sum".into(),
        suite: salto_judge::ReadySuite::new(suite, Duration::from_secs(1)).into(),
        reference: None,
        starter: Vec::new(),
    };
    fuzz([policies, times], |[policy, time]| {
        let path = workspace.path("policy.yaml");
        let Ok(policy) = salto_formats::parse_yaml::<Policy>(&salto_files::to_text(policy), &path)
        else {
            return false;
        };
        workspace.write(
            "roster.csv",
            [b"id,submitted at\na,\"", time, b"\"\nb,\n"].concat(),
        );
        let request = Request {
            problems: vec![problem.clone()],
            submissions: workspace.path("class"),
            layout: None,
            out: workspace.path("out"),
            roster: Some(workspace.path("roster.csv")),
            roster_options: Default::default(),
            encoding: None,
            due: None,
            policy: Some((path, policy)),
        };
        let Ok(mut batch) = Batch::read(request, &registry, Tier::None, &store) else {
            return false;
        };
        for (_, judgement) in batch.judged(0) {
            judgement.score = Some(80.0);
        }
        for student in batch.finish().students {
            assert!((0.0..=1.0).contains(&student.marking.penalty()));
            assert!(
                student
                    .total()
                    .is_none_or(|total| total.is_finite() && total >= 0.0)
            );
        }
        true
    });
}

#[test]
fn the_solvers_answer_whatever_their_validators_accept() {
    let inputs: &[&[u8]] = &[
        b"3 4\nC..#\n.#X.\n...X\n",
        b"2\n2\n0 2\n1 0\n0 0\n1 1\n3\n0 0 0\n2 2 1\n0 0 0\n2 0\n0 2\n",
        b"5\n0 0 0 1 1\n0 0 0 1 0\n0 1 0 1 1\n1 1 0 0 1\n0 0 0 0 0\n",
        b"1 3\nS#T\n2 3\nS..\n..T\n0 0\n",
    ];
    fuzz([inputs], |[input]| {
        let solved = salto_solver::names().filter(|problem| {
            let answer = salto_solver::solve(problem, input).ok();
            assert!(
                answer.is_some() || salto_generators::validate(problem, &[], input).is_err(),
                "{problem}"
            );
            answer.is_some()
        });
        solved.count() > 0
    });
}

#[test]
fn a_spec_that_parses_reads_any_input_without_a_panic() {
    let layouts: &[&[u8]] = &[
        b"n m\nrepeat m:\n  u v\na[n]\n",
        b"n m\nrepeat until \"0 0\":\n  either:\n    1 u\n    2 u v\na[n][m]\n",
    ];
    let constraints: &[&[u8]] = &[
        b"1 <= n, m <= 1e3; graph(n, u, v); -9 <= a <= 2^5; distinct(a)",
        b"1 <= n * m <= 99; 1 <= n, m; 0 <= u <= v < n; a in \".#\"; count(a, \"#\") >= 1",
    ];
    let inputs: &[&[u8]] = &[b"2 1\n1 2\n-3 4\n", b"1 2\n1 0\n0 0\n.#\n"];
    fuzz(
        [layouts, constraints, inputs],
        |[layout, constraints, input]| {
            let [layout, constraints] = [layout, constraints].map(String::from_utf8_lossy);
            salto_spec::Spec::parse(&layout, &[&constraints]).is_ok_and(|spec| {
                spec.read(input).is_ok_and(|read| {
                    assert_eq!(spec.write(&read), input);
                    true
                })
            })
        },
    );
}

#[test]
fn a_teachers_file_of_tests_is_loaded_or_refused() {
    let files: [(&str, &[&[u8]]); 4] = [
        ("salto.yaml", &[
            b"function: 'f(a: list[int], s: map[str, tuple[int, float]]) -> float'\ncases:\n  - call: \"f([1, -2], {'a': (1, 2.5)})\"\n    returns: 2.0\n",
            b"cases:\n  - {args: [1], exit: 1, stdout: {any_of: [{regex: 'a+'}, {numbers: [5]}]}, points: 2, group: g}\ngroups: {g: {points: 5}}\n",
        ]),
        ("vpl_evaluate.cases", &[
            b"case = a\ngrade reduction = 20%\nprogram arguments = 'a b' c\ninput = 1\noutput = /^[[:alpha:]]{1,2}\\.$/mi\noutput = * 1e3 -2\n",
            b"time limit = 1\ncase = a\nmultiline end = E\ninput = 1\n2E\noutput = \"x\"\nexpected exit code = -3\n",
        ]),
        ("autograding.json", &[br#"{"tests": [{"name": "a", "setup": "make", "run": "./a", "output": "^\\d+$", "comparison": "regex", "timeout": 1, "points": 2}]}"#]),
        ("suite.yaml", &[b"- tab: a\n  contexts:\n    - testcases:\n      - statement: 'x = f(1)'\n      - expression: \"g(x, ['a'])\"\n        return: {a: [1.5]}\n"]),
    ];
    let options = salto_formats::LoadOptions::default();
    for (name, samples) in files {
        let folder = tempfile::tempdir().unwrap();
        fuzz([samples], |[text]| {
            std::fs::write(folder.path().join(name), text).unwrap();
            salto_formats::load(folder.path(), &options).is_ok()
        });
    }
}
