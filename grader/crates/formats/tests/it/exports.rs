//! What an exported copy keeps, and what is refused.

use salto_formats::{ExportFormat, LoadOptions, export, export_public, load};

use crate::fixture::Fixture;

#[test]
fn the_public_copy_has_the_limits_of_the_problem() {
    let yaml = "time_limit: 1\nstack_limit: 8\nrecursion_limit: 1000\ntime_factors: {java: 3}\n\
        cases: [{stdout: a, sample: true, time_limit: 5}]";
    let fixture = Fixture::new(&[("salto.yaml", yaml)]);
    let (problem, out) = (fixture.load(), fixture.outside().join("public"));
    export_public(&problem, &problem.suite, &out).unwrap();
    let copy = load(&out, &LoadOptions::default()).unwrap().suite;
    assert_eq!(copy.limits, problem.suite.limits);
    assert_eq!(copy.cases[0].time_limit.unwrap().as_secs(), 5);
}

#[test]
fn a_case_that_allows_any_exit_status_is_not_made_stricter() {
    let fixture = Fixture::new(&[("salto.yaml", "cases: [{stdout: a, exit: any}]")]);
    let out = fixture.outside().join("package");
    let error = export(&fixture.load(), ExportFormat::Current, &out).unwrap_err();
    assert!(error.to_string().contains("exit status"), "{error}");
}
