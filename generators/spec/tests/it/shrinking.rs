//! Shrinking reaches the smallest input on formats that it was never told about.

use salto_spec::{Draft, Oracle, Shrinker, Spec, Trust};

use crate::layouts::{SHAPES, Shape};

/// The spec of `inputs`, and whether its layout is in doubt.
pub fn inferred(inputs: &[impl AsRef<[u8]>]) -> (Spec, bool) {
    let draft = Draft::infer(inputs);
    (draft.spec().unwrap(), draft.is_doubtful)
}

pub fn shrinker((spec, is_doubtful): &(Spec, bool), validated: bool) -> Shrinker<'_> {
    let trust = match (validated, is_doubtful) {
        (false, _) => Trust::Constraints,
        (true, false) => Trust::Layout,
        (true, true) => Trust::Nothing,
    };
    Shrinker {
        spec,
        trust,
        random_restarts: 100,
        seed: 0,
    }
}

fn largest_failing(shape: &Shape) -> String {
    shape
        .inputs()
        .into_iter()
        .rfind(|input| shape.fails(input.as_bytes()) == Some(true))
        .expect(shape.name)
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[test]
fn every_shape_shrinks_to_its_smallest_input_in_a_few_hundred_runs() {
    for shape in &SHAPES {
        let (draft, mut runs) = (inferred(&shape.inputs()), 0);
        let mut oracle = |input: &[u8]| shape.fails(input).inspect(|_| runs += 1) == Some(true);
        let small = shrinker(&draft, true).shrink(largest_failing(shape).as_bytes(), &mut oracle);
        assert_eq!(shape.fails(&small), Some(true), "{}", shape.name);
        assert_eq!(
            small.len(),
            shape.smallest,
            "{}:\n{}",
            shape.name,
            text(&small)
        );
        assert!(runs < 500, "{}: {runs} runs", shape.name);
    }
}

#[test]
fn with_no_validator_only_legal_inputs_are_tried() {
    for shape in &SHAPES {
        let draft = inferred(&shape.inputs());
        let mut oracle = |input: &[u8]| {
            shape
                .fails(input)
                .unwrap_or_else(|| panic!("{}: illegal:\n{}", shape.name, text(input)))
        };
        let small = shrinker(&draft, false).shrink(largest_failing(shape).as_bytes(), &mut oracle);
        assert!(
            small.len() <= shape.smallest + 6,
            "{}:\n{}",
            shape.name,
            text(&small)
        );
    }
}

#[test]
fn one_input_is_enough_to_infer_the_structure_from() {
    for shape in &SHAPES {
        let input = largest_failing(shape);
        let draft = inferred(&[&input]);
        let small = shrinker(&draft, true).shrink(input.as_bytes(), &mut |input: &[u8]| {
            shape.fails(input) == Some(true)
        });
        assert!(
            small.len() <= 2 * shape.smallest,
            "{}:\n{}",
            shape.name,
            text(&small)
        );
    }
}

#[test]
fn numbers_are_lowered_and_letters_made_plain() {
    let draft = inferred(&["3\n512 77 9000\nxkcd\n", "2\n4 1\nab\n", "1\n8\nqcb\n"]);
    let mut oracle = |input: &[u8]| {
        text(input)
            .split_whitespace()
            .skip(1)
            .any(|token| token.parse().is_ok_and(|n: u32| n > 20))
    };
    assert_eq!(
        text(&shrinker(&draft, false).shrink(b"3\n512 77 9000\nxkcd\n", &mut oracle)),
        "1\n21\na\n"
    );
}

#[test]
fn a_count_that_no_grammar_explains_is_still_corrected() {
    // The count is of the numbers, however they are spread over lines.
    let input = b"9\n4 8 15\n16\n23 42\n7 7 7\n";
    let mut oracle = |input: &[u8]| {
        let numbers: Vec<usize> = text(input)
            .split_whitespace()
            .flat_map(str::parse)
            .collect();
        numbers
            .first()
            .is_some_and(|&count| count + 1 == numbers.len())
            && numbers[1..].contains(&42)
    };
    let small = shrinker(&inferred(&[input]), true).shrink(input, &mut oracle);
    assert_eq!(
        text(&small).split_whitespace().collect::<Vec<_>>(),
        ["1", "42"]
    );
}

/// Tries several inputs at once, and stops after some batches.
struct Batched<'a> {
    shape: &'a Shape,
    width: usize,
    batches: usize,
}

impl Oracle for Batched<'_> {
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Option<usize> {
        self.batches -= 1;
        inputs
            .iter()
            .position(|input| self.shape.fails(input) == Some(true))
    }

    fn width(&self) -> usize {
        self.width
    }

    fn is_spent(&self) -> bool {
        self.batches == 0
    }
}

#[test]
fn the_result_does_not_depend_on_how_many_inputs_are_tried_at_once() {
    for shape in SHAPES.iter().step_by(3) {
        let (draft, input) = (inferred(&shape.inputs()), largest_failing(shape));
        let with = |width| {
            shrinker(&draft, true).shrink(
                input.as_bytes(),
                &mut Batched {
                    shape,
                    width,
                    batches: usize::MAX,
                },
            )
        };
        assert_eq!(text(&with(1)), text(&with(7)), "{}", shape.name);
    }
}

#[test]
fn when_time_is_up_the_best_so_far_comes_back() {
    let shape = &SHAPES[0];
    let (draft, input) = (inferred(&shape.inputs()), largest_failing(shape));
    let partly = shrinker(&draft, true).shrink(
        input.as_bytes(),
        &mut Batched {
            shape,
            width: 2,
            batches: 1,
        },
    );
    assert_eq!(shape.fails(&partly), Some(true));
    assert!(
        (shape.smallest + 1..input.len()).contains(&partly.len()),
        "{}",
        text(&partly)
    );
}
