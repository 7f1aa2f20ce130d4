//! `salto.yaml`, the words for comparisons, and YAML that is out of bounds.

use std::time::Duration;

use salto_model::{
    ByteSize, Checker, Comparison, Convention, Program, Source, TimeLimit, Tokens, Tolerance,
    Validator,
};

use crate::fixture::Fixture;

fn folder(settings: impl AsRef<[u8]>) -> Fixture {
    Fixture::new(&[("1.in", ""), ("1.out", "")]).with("salto.yaml", settings)
}

#[test]
fn a_plain_folder_gets_limits_a_reference_and_validators() {
    let yaml = "time_limit: 0.5\nmemory_limit: 64\ntime_factors: {python: 5}\ncompare: lines\nraw: yes\n\
                reference: good.py\nvalidators: [legal.ctd, 'builtin:knight-validator']\n";
    let fixture = folder(yaml).with("good.py", "").with("legal.ctd", "");
    let problem = fixture.load();
    let limits = &problem.suite.limits;
    assert_eq!(
        (limits.time, limits.memory),
        (
            TimeLimit::Fixed(Duration::from_millis(500)),
            ByteSize::mib(64)
        )
    );
    assert_eq!(limits.time_factors["python3"], 5.0);
    assert!(problem.suite.raw);
    assert!(matches!(
        problem.suite.checker,
        Some(Checker::Compare(Comparison::Lines(_)))
    ));
    assert_eq!(problem.reference.unwrap().name, "good.py");
    assert!(matches!(
        problem.validators[..],
        [
            Validator::Ctd { .. },
            Validator::Program {
                program: Program {
                    source: Source::Builtin(_),
                    ..
                },
                ..
            }
        ]
    ));
}

#[test]
fn settings_saved_on_windows_read_the_same() {
    let utf16: Vec<u8> = "\u{feff}name: Café\r\ntime_limit: 3\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(folder(utf16).load().title, "Café");
    assert_eq!(folder(b"name: Un caf\xe9\r\n\x1a").load().title, "Un café");
}

#[test]
fn a_mistake_is_named_with_its_line() {
    folder("raw: no\ntime_limt: 1\n").is_refused(&[
        "salto.yaml",
        "line 2",
        "did you mean `time_limit`",
    ]);
    folder("raw: no\ntime_limit: 2ms\nname: x").is_refused(&["line 2", "`2ms`", "seconds"]);
    folder("raw: no\nname: [a]").is_refused(&["line 2", "expected a single value"]);
    folder("raw: no\n\ngroups: [a]").is_refused(&["line 3", "`key: value` lines"]);
    folder("groups:\n  a:\n    pionts: 1").is_refused(&["line 3", "did you mean `points`"]);
    folder("raw: no\naward: all-or-noting")
        .is_refused(&["line 2", "did you mean `all-or-nothing`"]);
    folder("checker:\n  program: c.py\n  conventoin: cms")
        .is_refused(&["line 3", "did you mean `convention`"]);
    folder("time_limit: 1\ntime_limit: 2").is_refused(&["line 2", "twice"]);
    folder("compare: line").is_refused(&["did you mean `lines`"]);
    folder("reference: gone.py").is_refused(&["line 1", "gone.py"]);
    folder("raw:\u{a0}no\nname: x").is_refused(&["line 1 has a no-break space"]);
    folder("time_factors: {pyhton: 5}").warns(&["did you mean `python3`"]);
    folder("a: [").is_refused(&["not valid YAML"]);
}

#[test]
fn a_checkers_convention_is_stated_unless_it_uses_testlib() {
    folder("checker: check.py")
        .with("check.py", "")
        .is_refused(&["convention"]);
    let convention_and_files = |fixture: Fixture| match fixture.load().suite.checker {
        Some(Checker::Programs(all)) => (all[0].convention, all[0].program.files().len()),
        other => panic!("{other:?}"),
    };
    let stated = folder("checker: {program: check.py, convention: cms}").with("check.py", "");
    assert_eq!(convention_and_files(stated), (Convention::Cms, 1));
    let testlib = folder("checker: check.cpp")
        .with("check.cpp", "#include \"testlib.h\"\n")
        .with("testlib.h", "");
    assert_eq!(convention_and_files(testlib), (Convention::Testlib, 2));
}

#[test]
fn yaml_bombs_are_refused() {
    let levels = (1..30).map(|level| {
        format!(
            "k{level}: &k{level} [{}]\n",
            vec![format!("*k{}", level - 1); 9].join(",")
        )
    });
    folder(format!("k0: &k0 [x]\n{}", levels.collect::<String>())).is_refused(&["too large"]);
    folder(format!("name: {}{}", "[".repeat(100), "]".repeat(100))).is_refused(&["nested"]);
    folder("[".repeat(1_000_000)).is_refused(&["salto.yaml"]);
    let chain = (1..100).map(|level| format!("k{level}: &k{level} [*k{}]\n", level - 1));
    folder(format!("k0: &k0 x\n{}", chain.collect::<String>())).is_refused(&["nested"]);
    folder("name: &a [*a]").is_refused(&["alias"]);
}

#[test]
fn a_comparison_reads_back_from_its_own_words() {
    let tolerance = Some(Tolerance {
        absolute: None,
        relative: Some(1e-9),
        exact_integers: true,
        ..Tolerance::default()
    });
    let expected = Comparison::AnyOrder(Tokens {
        ignore_case: true,
        same_spacing: false,
        tolerance,
    });
    assert_eq!(
        "any-order ignore-case,relative:1e-9,exact-integers".parse(),
        Ok(expected)
    );
    for words in [
        "tokens",
        "exact",
        "lines,float=1e-4",
        "prompts,ignore-case",
        "tokens,absolute=5e-1,same-spacing",
    ] {
        assert_eq!(words.parse::<Comparison>().unwrap().to_string(), words);
    }
    for words in ["", "float=nan", "float=-1", "exact,float", "lines,tokens"] {
        assert!(words.parse::<Comparison>().is_err(), "{words}");
    }
}

#[test]
fn a_programs_folder_loses_its_links_and_junk_with_a_note() {
    let fixture = Fixture::new(&[
        ("src/main.c", ""),
        (".DS_Store", ""),
        ("__MACOSX/main.c", ""),
    ])
    .link("loop", ".");
    let program = salto_formats::read_program(&fixture.root()).unwrap();
    assert_eq!(
        program
            .files()
            .iter()
            .map(|file| file.path.to_str().unwrap())
            .collect::<Vec<_>>(),
        ["src/main.c"]
    );
    assert_eq!(program.notes.len(), 2);
}

#[test]
fn a_new_checker_does_not_get_the_old_ones_arguments() {
    let fixture =
        Fixture::icpc("validator_flags: case_sensitive", &["secret/1"]).with("check.py", "");
    let problem = fixture
        .with(
            "salto.yaml",
            "checker: {program: check.py, convention: exit-status}",
        )
        .load();
    assert_eq!(problem.suite.cases[0].checker_args, [""; 0]);
}

#[test]
fn a_comparison_beside_an_icpc_interactor_is_refused() {
    folder("compare: lines\ninteractor: {program: talk.py, convention: icpc}")
        .with("talk.py", "")
        .is_refused(&["interactor alone"]);
}

#[test]
fn languages_may_be_listed_with_commas_and_a_slip_is_refused() {
    let folder = |yaml| Fixture::new(&[("1.in", ""), ("1.out", ""), ("salto.yaml", yaml)]);
    assert_eq!(
        folder("languages: python, c")
            .load()
            .suite
            .languages
            .unwrap(),
        ["python3", "c"]
    );
    assert_eq!(folder("languages: all").load().suite.languages, None);
    folder("languages: [pyhton3]").is_refused(&["pyhton3", "python3"]);
}

#[test]
fn a_checker_that_would_be_ignored_is_named() {
    Fixture::new(&[("1.in", ""), ("1.out", ""), ("checker.cpp", "")])
        .warns(&["checker.cpp", "--checker"]);
    let package = Fixture::icpc("name: A", &["secret/1"]);
    package
        .with("domjudge-problem.ini", "special_compare='float'")
        .is_refused(&["special_compare"]);
}

#[test]
fn limits_have_the_bounds_of_the_flags() {
    for line in [
        "time_limit: -1",
        "time_limit: 0.0001",
        "time_limit: 86401",
        "time_limit: nan",
        "memory_limit: 0.5",
        "output_limit: 1048577",
        "time_limit: 86400\ntime_factors: {c: 2}",
    ] {
        folder(line).is_refused(&["salto.yaml", "line"]);
    }
    let limits = folder("time_limit: 2s\nmemory_limit: 1.5")
        .load()
        .suite
        .limits;
    assert_eq!(limits.time, TimeLimit::Fixed(Duration::from_secs(2)));
    assert_eq!(limits.memory, ByteSize::kib(1536));
}

#[test]
fn a_spec_needs_no_tests_until_they_are_judged() {
    let yaml =
        "input: a b\nconstraints: [0 < a < b, b < 9]\ngroups:\n  A: {constraints: a < 3}\n  B:\n";
    let fixture = Fixture::new(&[("salto.yaml", yaml)]);
    fixture.is_refused(&["salto gen"]);
    let options = salto_formats::LoadOptions {
        allow_missing_data: true,
        ..Default::default()
    };
    let spec = salto_formats::load(&fixture.root(), &options)
        .unwrap()
        .spec
        .unwrap();
    assert_eq!(
        (&*spec.input, &*spec.constraints),
        ("a b", "0 < a < b\nb < 9")
    );
    assert_eq!(
        spec.groups,
        [("A".into(), "a < 3".into()), ("B".into(), String::new())]
    );
}
