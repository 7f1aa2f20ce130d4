//! The exported validator agrees with the spec.

use std::io::Write;
use std::process::{Command, Stdio};

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use salto_spec::Specs;

use crate::specs::{SPECS, text};
use crate::validating::ILLEGAL;

/// Runs each validator on its inputs in one process, since starting Python is what takes time.
const DRIVER: &str = "
import io, sys
for line in sys.stdin.read().splitlines():
    program, *inputs = map(bytes.fromhex, line.split(','))
    validator = {'__name__': 'validator'}
    exec(program, validator)
    for data in inputs:
        sys.argv, sys.stdin = ['validator', 'small'], io.TextIOWrapper(io.BytesIO(data))
        try:
            validator['main']()
        except SystemExit as end:
            print(end.code)
";

fn damaged(mut input: Vec<u8>, random: &mut ChaCha8Rng) -> Vec<u8> {
    let (at, own) = (
        random.random_range(0..input.len()),
        *input.choose(random).unwrap(),
    );
    match random.random_range(0..6) {
        0 => drop(input.remove(at)),
        1 => input.insert(at, *b"0 \n-.".choose(random).unwrap()),
        2 => input[at] = own,
        _ if input[at].is_ascii_digit() => input[at] = random.random_range(b'0'..=b'5'),
        _ => input.swap(at, at / 2),
    }
    input
}

#[test]
fn the_python_validator_gives_the_same_verdicts() {
    if Command::new("python3").arg("-V").output().is_err() {
        assert!(
            std::env::var_os("CI").is_none_or(|ci| ci != "true"),
            "python3 is missing"
        );
        return eprintln!("skipped: python3 is not installed");
    }
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let hex = |bytes: &[u8]| {
        bytes
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    };
    let (mut script, mut expected) = (String::new(), Vec::new());
    for &(name, layout, constraints) in SPECS {
        let own = if name == "three numbers" {
            "a <= 0"
        } else {
            ""
        };
        let specs = Specs::parse(layout, constraints, &[("small".into(), own.into())]).unwrap();
        let (whole, group) = (&specs.problem, &specs.groups[0].1);
        let mut inputs: Vec<_> = ILLEGAL
            .iter()
            .filter(|case| case.0 == name)
            .map(|case| case.1.as_bytes().to_vec())
            .collect();
        for (seed, family) in (0..12).zip(whole.families().iter().cycle()) {
            let legal = whole.write(&whole.generate(family, Some(6), seed).unwrap());
            inputs.extend((0..8).map(|_| damaged(legal.clone(), random)));
            inputs.push(legal);
        }
        script += &hex(specs.python_validator().as_bytes());
        for input in inputs {
            script += &format!(",{}", hex(&input));
            expected.push((
                name,
                if group.read(&input).is_ok() {
                    "42"
                } else {
                    "43"
                },
                text(&input),
            ));
        }
        script.push('\n');
    }
    let mut python = Command::new("python3")
        .args(["-c", DRIVER])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    python
        .stdin
        .take()
        .unwrap()
        .write_all(script.as_bytes())
        .unwrap();
    let output = python.wait_with_output().unwrap();
    let (verdicts, errors) = (text(&output.stdout), text(&output.stderr));
    assert!(
        output.status.success(),
        "{}",
        &errors[errors.find("Traceback").unwrap_or(0)..]
    );
    assert_eq!(verdicts.lines().count(), expected.len());
    for (verdict, (name, wanted, input)) in verdicts.lines().zip(&expected) {
        assert_eq!(verdict, *wanted, "{name}:\n{input}");
    }
}
