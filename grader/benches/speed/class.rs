//! `salto grade`: how it grows with the class, and what grading an unchanged class costs.

use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::rig::{Rig, medians, peak_kib, succeed};

const CASES: usize = 20;

/// Classes of 100 and 1,000, each from an empty store. The programs are shell scripts, so that no
/// compiler's time hides salto's own; a third of them fail half of the cases.
pub fn growth() -> Result<()> {
    let (before, small_peak) = first_grading(100)?;
    let (large, large_peak) = first_grading(1000)?;
    let (after, _) = first_grading(100)?;
    let small = (before + after) / 2;
    for (students, time, peak) in [(100, small, small_peak), (1000, large, large_peak)] {
        println!(
            "  {students:4} students, {CASES} cases: {:6.2} s; salto's peak {} MiB",
            time.as_secs_f64(),
            peak >> 10
        );
    }
    println!(
        "  ten times the students take {:.1} times as long",
        large.div_duration_f64(small)
    );
    Ok(())
}

fn first_grading(students: usize) -> Result<(Duration, u64)> {
    let rig = Rig::new()?;
    rig.sums("sum", CASES)?;
    for student in 0..students {
        let error = if student % 3 == 0 { "a % 2" } else { "0" };
        rig.write(
            upload(student, "sh"),
            format!("#!/bin/sh\n# {student}\nread a b\necho $((a + b + {error}))\n"),
        )?;
    }
    let start = Instant::now();
    let mut salto = rig
        .salto("grade sum --submissions class --out out")
        .stderr(Stdio::null())
        .spawn()?;
    let peak = peak_kib(&mut salto)?;
    let took = start.elapsed();
    let grades = std::fs::read_to_string(rig.path("out/grades.csv"))?;
    ensure!(
        grades.matches(",50,50,").count() == students.div_ceil(3),
        "the marks are wrong"
    );
    Ok((took, peak))
}

/// 300 different C programs on knight. They fail nearly every case, which makes the most to read
/// from the store and to write in the report.
pub fn regrade() -> Result<()> {
    let rig = Rig::new()?;
    for student in 0..300 {
        rig.write(
            upload(student, "c"),
            format!("#include <stdio.h>\nint main(void) {{ puts(\"{student}\"); }}\n"),
        )?;
    }
    let grade = || rig.salto("grade knight --submissions class --out out");
    let first = succeed(&mut grade())?;
    let again = medians(5, &mut [grade()])?[0];
    let peak = peak_kib(&mut grade().stderr(Stdio::null()).spawn()?)?;
    println!(
        "  300 students on knight: {:.1} s at first, {:.2} s unchanged ({:.0} times faster); salto's peak {} MiB",
        first.as_secs_f64(),
        again.as_secs_f64(),
        first.div_duration_f64(again),
        peak >> 10
    );
    let mut with_policies = Vec::new();
    for points in [1, 2] {
        let students = (0..300).map(|id| format!("  {id}: {{adjust: {points}, comment: Seen.}}\n"));
        let rules = "due: 2026-03-01\nlate: {per_day: 10%}\nstudents:\n".to_owned();
        rig.write(
            format!("{points}.yaml"),
            rules + &students.collect::<String>(),
        )?;
        with_policies.push(rig.salto(&format!(
            "grade knight --submissions class --out out --policy {points}.yaml"
        )));
    }
    // The two take turns, so that every run moves every mark.
    let remarked = medians(3, &mut with_policies)?;
    println!(
        "  under a changed policy: {:.2} s ({:.0} times faster than at first)",
        remarked[0].as_secs_f64(),
        first.div_duration_f64(remarked[0])
    );
    Ok(())
}

fn upload(student: usize, extension: &str) -> String {
    format!("class/Student {student}_{student}_assignsubmission_file/main.{extension}")
}
