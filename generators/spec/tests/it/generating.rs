//! Every family gives legal inputs of its shape, at every size.

use crate::specs::{all, text};

#[test]
fn every_family_gives_a_legal_input_at_every_size() {
    let mut missing = Vec::new();
    for (name, spec) in all() {
        spec.check_complete()
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        for family in spec.families() {
            for (seed, size) in [1, 3, 10, 40, 600].into_iter().enumerate() {
                match spec.generate(family, Some(size), seed as u64) {
                    Some(input) => {
                        let written = spec.write(&input);
                        assert_eq!(
                            spec.read(&written),
                            Ok(input),
                            "{name}, {}:\n{}",
                            family.name,
                            text(&written)
                        );
                    }
                    None => missing.push(format!("{name}, {}, size {size}", family.name)),
                }
            }
        }
    }
    assert_eq!(missing, [""; 0]);
}
