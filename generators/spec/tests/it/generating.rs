//! Every family gives legal inputs of its shape, at every size.

use std::collections::VecDeque;

use salto_spec::Spec;

use crate::specs::{all, generate, named, numbers, text};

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

#[test]
fn mutations_are_legal() {
    for (name, spec) in all() {
        let input = spec.generate(&spec.families()[1], Some(40), 0).unwrap();
        let changed: Vec<_> = (0..20)
            .filter_map(|seed| spec.mutate(&input, seed))
            .collect();
        // No change to one cell keeps a matrix symmetric.
        assert!(!changed.is_empty() || name == "distances", "{name}");
        assert!(
            changed
                .iter()
                .all(|own| spec.is_legal(own) && *own != input),
            "{name}"
        );
    }
}

#[test]
fn coupled_limits_are_used_up() {
    let first_line = |name, family| numbers(&generate(&named(name), family, None)).swap_remove(0);
    assert_eq!(first_line("area", "largest"), [316, 316]);
    assert_eq!(first_line("area", "greatest-m"), [1, 100_000]);
    assert_eq!(
        first_line("ordered edges", "complete"),
        [300, 300 * 299 / 2]
    );
    let spec = Spec::parse(
        "t\nrepeat t:\n  n\n  a[n]",
        &["1 <= t <= 100; 1 <= n; sum(n) <= 5000; 0 <= a <= 9"],
    )
    .unwrap();
    let sizes = |family| -> Vec<i64> {
        numbers(&generate(&spec, family, None))
            .iter()
            .skip(1)
            .step_by(2)
            .map(|line| line[0])
            .collect()
    };
    assert_eq!(sizes("one-case"), [5000]);
    assert_eq!(sizes("most-cases"), [50; 100]);
    let uneven = sizes("large-then-small");
    assert!(uneven[0] > 4900 && uneven.len() > 1, "{uneven:?}");
}

#[test]
fn a_path_is_deep_and_its_queries_join_its_far_ends() {
    let lines = numbers(&generate(&named("tree"), "path", Some(1000)));
    let (edges, queries) = lines[1..].split_at(999);
    assert!(
        (1..)
            .zip(edges)
            .all(|(vertex, edge)| *edge == [vertex, vertex + 1])
    );
    assert!(
        queries
            .iter()
            .all(|query| query[0].abs_diff(query[1]) > 800)
    );
}

#[test]
fn the_relaxed_hub_makes_queue_based_bellman_ford_quadratic() {
    let relaxations = |family| {
        let lines = numbers(&generate(&named("routes from 0"), family, Some(3000)));
        let (vertices, source) = (lines[0][0] as usize, lines[0][2] as usize);
        let mut out = vec![Vec::new(); vertices];
        lines[1..]
            .iter()
            .for_each(|edge| out[edge[0] as usize].push((edge[1] as usize, edge[2])));
        let (mut distance, mut queue, mut steps) =
            (vec![i64::MAX; vertices], VecDeque::from([source]), 0);
        distance[source] = 0;
        while let Some(from) = queue.pop_front() {
            for &(to, weight) in &out[from] {
                steps += 1;
                if distance[from] + weight < distance[to] {
                    distance[to] = distance[from] + weight;
                    if !queue.contains(&to) {
                        queue.push_back(to);
                    }
                }
            }
        }
        steps
    };
    assert!(relaxations("relaxed-hub") > 100_000 && relaxations("largest") < 10_000);
}

#[test]
fn the_pivot_killer_makes_quicksort_on_the_middle_quadratic() {
    let spec = Spec::parse("n\na[n]", &["1 <= n <= 500; 1 <= a <= 1e9"]).unwrap();
    let mut list = numbers(&generate(&spec, "middle-pivot", None)).swap_remove(1);
    // Each pivot is the greatest element, so that each partition splits off only that one.
    while list.len() > 2 {
        let middle = (list.len() - 1) / 2;
        assert_eq!(Some(&list[middle]), list.iter().max());
        list.swap_remove(middle);
    }
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_every_machine() {
    assert_eq!(
        generate(&named("graph"), "mixed", Some(5)),
        "3 2\n2 3 4\n3 1 17\n"
    );
}
