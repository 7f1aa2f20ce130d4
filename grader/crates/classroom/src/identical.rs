//! Finding the students who handed in the same program, comments and spacing aside.

use std::collections::{BTreeSet, HashMap, HashSet};

use rayon::prelude::*;
use salto_languages::{Outline, Registry};
use salto_model::SourceFile;
use salto_model::class::{Identical, Student};

use crate::GradedProblem;

type Fingerprint = [u8; 32];

/// The sets of `students` with one program for the problem at `problem`. File names do not count,
/// nor do files that the teacher supplied. A team is not listed for sharing its own work.
pub(crate) fn find(
    students: &[Student],
    problem: usize,
    GradedProblem { suite, starter, .. }: &GradedProblem,
    registry: &Registry,
) -> Vec<Identical> {
    let of_bytes = |path: &str, bytes: &[u8]| Outline::new(registry, path, bytes)?.fingerprint();
    let of_file = |file: &SourceFile| {
        let path = file.path.to_string_lossy();
        let is_source = registry.of_file(&path).is_some() || registry.is_header(&path);
        if !is_source && !file.executable {
            return None;
        }
        let bytes = file.content.read().ok()?;
        match is_source {
            true => of_bytes(&path, &bytes),
            false => Outline::of_executable(&path, &bytes).fingerprint(),
        }
    };
    let given = starter.iter().chain(&suite.build.files);
    let tests = suite.build.unit_tests.iter();
    let tests = tests.flat_map(|tests| tests.files.iter().chain(&tests.starters));
    let given = given.chain(suite.includes.values().flatten()).chain(tests);
    let languages = registry.iter().filter(|_| !suite.functions.is_empty());
    let stubs =
        languages.filter_map(|language| salto_languages::starter(language, &suite.functions));
    let stubs = stubs.filter_map(|stub| of_bytes(&stub.file_name, stub.text.as_bytes()));
    let given: HashSet<Fingerprint> = given.filter_map(of_file).chain(stubs).collect();

    let mut by_program: HashMap<BTreeSet<Fingerprint>, Vec<usize>> = HashMap::new();
    let of_student = |student: &Student| {
        let files = student.entries[problem]
            .program
            .iter()
            .flat_map(|program| program.files());
        files
            .filter_map(of_file)
            .filter(|file| !given.contains(file))
            .collect()
    };
    let programs: Vec<BTreeSet<Fingerprint>> = students.par_iter().map(of_student).collect();
    for (index, own) in programs.into_iter().enumerate() {
        if !own.is_empty() {
            by_program.entry(own).or_default().push(index);
        }
    }
    let is_not_one_team = |same: &Vec<usize>| {
        let team = &students[same[0]].team;
        same[1..]
            .iter()
            .any(|&other| team.is_none() || students[other].team != *team)
    };
    let mut sets: Vec<Vec<usize>> = by_program.into_values().filter(is_not_one_team).collect();
    sets.sort();
    sets.into_iter()
        .map(|students| Identical { problem, students })
        .collect()
}
