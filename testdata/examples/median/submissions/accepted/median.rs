fn median(values: &[i32]) -> f64 {
    assert!(!values.is_empty(), "no values");
    let mut ordered = values.to_vec();
    ordered.sort_unstable();
    (f64::from(ordered[(ordered.len() - 1) / 2]) + f64::from(ordered[ordered.len() / 2])) / 2.0
}
