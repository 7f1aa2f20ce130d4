//! testlib programs are recognised wherever a setter puts them.

use salto_model::{Checker, Convention, Problem, Validator};

use crate::fixture::Fixture;

const VALIDATOR: &str =
    "#include \"testlib.h\"\nint main(int c, char **v) { registerValidation(c, v); }\n";
const CHECKER: &str =
    "#include \"testlib.h\"\nint main(int c, char **v) { registerTestlibCmd(c, v); }\n";

/// The checker's convention, and whether the validator has the header and may accept with status 0.
fn tools(problem: &Problem) -> (Convention, bool) {
    let (Some(Checker::Programs(checkers)), [Validator::Program { program, valid }]) =
        (&problem.suite.checker, &problem.validators[..])
    else {
        panic!("{problem:?}");
    };
    assert_eq!(checkers[0].program.files().len(), 2);
    (
        checkers[0].convention,
        program.files().len() == 2 && valid.contains(&0),
    )
}

#[test]
fn an_icpc_package_calls_them_as_its_header_expects() {
    for (header, convention) in [
        ("# define OK_EXIT_CODE 0\n", Convention::Testlib),
        ("# define OK_EXIT_CODE 42\n", Convention::Icpc),
    ] {
        let fixture = Fixture::icpc("problem_format_version: 2025-09", &["secret/1"])
            .with("testlib.h", header)
            .with("input_validators/val.cpp", VALIDATOR)
            .with("output_validator/check.cpp", CHECKER);
        assert_eq!(tools(&fixture.load()), (convention, true));
    }
}

#[test]
fn a_plain_folder_uses_them_unless_it_says_otherwise() {
    let folder = || {
        Fixture::new(&[
            ("1.in", "1\n"),
            ("1.ans", "1\n"),
            ("testlib.h", ""),
            ("val.cpp", VALIDATOR),
            ("check.cpp", CHECKER),
        ])
    };
    assert_eq!(tools(&folder().load()), (Convention::Testlib, true));
    folder()
        .with("salto.yaml", "compare: tokens")
        .warns(&["check.cpp"]);
    folder()
        .with("other.cpp", CHECKER)
        .is_refused(&["check.cpp", "other.cpp"]);
}
