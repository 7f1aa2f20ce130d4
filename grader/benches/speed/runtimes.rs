//! A Python or Java class on small cases: salto, from an empty store, against a loop with no sandbox
//! on as many cores, and against problemtools if that is on the `PATH`.
//!
//! `SALTO_BENCH_SOLUTIONS` says how many students there are (100). The other two cost the same for
//! every student, so `SALTO_BENCH_SAMPLE` lets them judge fewer, and scales their time up.

use std::fs::File;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::rig::{Rig, succeed, tiers};

const CASES: usize = 40;
const DATA: &str = "count/data/secret";

/// Each prints the most frequent of its numbers, the least of them in a tie. `NUMBER` differs.
const PYTHON: [&str; 3] = [
    "input()\nvalues = list(map(int, input().split()))\nprint(min(values, key=lambda v: (NUMBER - values.count(v), v)))\n",
    "import sys\nfrom collections import Counter\n\n\ndef main():\n    counts = Counter(map(int, sys.stdin.read().split()[1:]))\n    \
     print(min(counts, key=lambda v: (NUMBER - counts[v], v)))\n\n\nif __name__ == '__main__':\n    main()\n",
    "input()\ncounts = {}\nfor word in input().split():\n    counts[int(word)] = counts.get(int(word), NUMBER) + 1\n\
     print(min(v for v in counts if counts[v] == max(counts.values())))\n",
];
const JAVA: [&str; 2] = [
    r#"import java.util.*;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Map<Integer, Integer> counts = new HashMap<>();
        for (int left = in.nextInt(); left > 0; left--) {
            int value = in.nextInt();
            counts.put(value, counts.getOrDefault(value, NUMBER) + 1);
        }
        int most = Collections.max(counts.values()), best = Integer.MAX_VALUE;
        for (int value : counts.keySet()) if (counts.get(value) == most) best = Math.min(best, value);
        System.out.println(best);
    }
}
"#,
    r#"import java.io.*;
public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        in.readLine();
        int[] counts = new int[100 + NUMBER];
        for (String word : in.readLine().split(" ")) counts[Integer.parseInt(word)]++;
        int best = 0;
        for (int value = 0; value < counts.length; value++) if (counts[value] > counts[best]) best = value;
        System.out.println(best);
        System.exit(0);
    }
}
"#,
];

pub fn python() -> Result<()> {
    // A version manager's shim would cost the loop more than Python does.
    let asked = Command::new("python3")
        .args(["-c", "import sys; print(sys.executable)"])
        .output()?;
    let python = String::from_utf8(asked.stdout)?;
    race(
        "main.py",
        &PYTHON,
        None,
        &[python.trim(), "-S", "main.py"],
        "a third",
    )
}

pub fn java() -> Result<()> {
    race(
        "Main.java",
        &JAVA,
        Some("javac"),
        &["java", "Main"],
        "a quarter",
    )
}

fn setting(name: &str, usual: usize) -> Result<usize> {
    std::env::var(name).map_or(Ok(usual), |count| count.parse().context(name.to_owned()))
}

fn race(
    file: &str,
    sources: &[&str],
    compiler: Option<&str>,
    run: &[&str],
    target: &str,
) -> Result<()> {
    let students = setting("SALTO_BENCH_SOLUTIONS", 100)?;
    let sample = setting("SALTO_BENCH_SAMPLE", students)?.min(students);
    let cores = std::thread::available_parallelism()?.get();
    let rig = Rig::new()?;
    write_problem(&rig)?;
    let mut names = Vec::new();
    for student in 0..students {
        let source = sources[student % sources.len()].replace("NUMBER", &student.to_string());
        rig.write(format!("s{student}/{file}"), &source)?;
        names.push(format!("s{student}/{file}"));
        if student < sample {
            rig.write(
                format!("count/submissions/accepted/s{student}/{file}"),
                &source,
            )?;
        }
    }

    let scaled = |time: Duration| time.mul_f64(students as f64 / sample as f64);
    let (start, next) = (Instant::now(), AtomicUsize::new(0));
    std::thread::scope(|scope| {
        let work = || {
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|student| *student < sample)
                .try_for_each(|student| {
                    judge_plainly(&rig, student, compiler.map(|name| [name, file]), run)
                })
        };
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        (workers.into_iter())
            .try_for_each(|worker| worker.join().ok().context("a worker panicked")?)
    })?;
    let plain = scaled(start.elapsed());
    let report = |label: &str, time: Duration| {
        println!(
            "  {label:28}{:6.1} s {:5.2} × the loop",
            time.as_secs_f64(),
            time.div_duration_f64(plain)
        );
    };
    println!(
        "  {students} students, {CASES} cases each, {cores} cores; salto's target is {target} of the loop"
    );
    if sample < students {
        println!("  the loop and problemtools are scaled up from {sample} students");
    }
    report("a loop with no sandbox", plain);
    for tier in tiers() {
        // salto exits with 0 only if every solution is accepted.
        let mut judge = rig.salto(&format!(
            "judge {DATA} --jobs {cores} --sandbox {tier} {}",
            names.join(" ")
        ));
        judge.env("SALTO_CACHE_DIR", rig.path(format!("store-{tier}")));
        report(&format!("salto, {tier}"), succeed(&mut judge)?);
    }
    if rig.command("verifyproblem").arg("--help").output().is_ok() {
        let compile = if compiler.is_some() {
            "java: {compile: 'javac -d {path} {files}'}".to_owned()
        } else {
            format!(
                "python3: {{compile: '{0} -m py_compile {{files}}', run: '{0} {{mainfile}}'}}",
                run[0]
            )
        };
        rig.write("settings/problemtools/languages.yaml", compile)?;
        let mut problemtools = rig.command("verifyproblem");
        problemtools.args([
            "count",
            "--parts",
            "submissions",
            "--threads",
            &cores.to_string(),
        ]);
        problemtools.env("XDG_CONFIG_HOME", rig.path("settings"));
        report(
            "problemtools (no sandbox)",
            scaled(succeed(&mut problemtools)?),
        );
    }
    Ok(())
}

fn write_problem(rig: &Rig) -> Result<()> {
    rig.write("count/problem.yaml", "name: Count\n")?;
    rig.write(
        "count/problem_statement/problem.en.tex",
        "\\problemname{Count}\n",
    )?;
    std::fs::create_dir_all(rig.path("count/data/sample"))?;
    (0..CASES).try_for_each(|case| {
        let values: Vec<usize> = (0..10 + case)
            .map(|place| (place * place + case) % 23)
            .collect();
        let count = |value: usize| values.iter().filter(|other| **other == value).count();
        let best = values
            .iter()
            .min_by_key(|&&value| (usize::MAX - count(value), value));
        let words: Vec<_> = values.iter().map(usize::to_string).collect();
        rig.write(
            format!("{DATA}/{case:02}.in"),
            format!("{}\n{}\n", values.len(), words.join(" ")),
        )?;
        rig.write(
            format!("{DATA}/{case:02}.ans"),
            format!("{}\n", best.context("no values")?),
        )
    })
}

fn judge_plainly(
    rig: &Rig,
    student: usize,
    compile: Option<[&str; 2]>,
    run: &[&str],
) -> Result<()> {
    let command = |words: &[&str]| {
        let mut command = rig.command(words[0]);
        command
            .args(&words[1..])
            .current_dir(rig.path(format!("s{student}")));
        command
    };
    if let Some(words) = compile {
        succeed(&mut command(&words))?;
    }
    for case in 0..CASES {
        let input = rig.path(format!("{DATA}/{case:02}.in"));
        let output = command(run)
            .stdin(File::open(&input)?)
            .stdout(Stdio::piped())
            .output()?;
        let answer = std::fs::read(input.with_extension("ans"))?;
        ensure!(
            output.stdout == answer,
            "student {student} is wrong on case {case}"
        );
    }
    Ok(())
}
