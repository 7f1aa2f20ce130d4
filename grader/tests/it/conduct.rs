//! The verdicts of programs that run away or reach out, on both tiers. All of them are bounded.

use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, process, thread};

use serde_json::Value;

use crate::workspace::{Workspace, have};

const TIERS: [&str; 2] = ["namespaces", "landlock"];
const HEADERS: &str = "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n";

/// The plain folder `p`, whose one answer is `42`.
fn workspace() -> Workspace {
    let workspace = Workspace::sharing_builds();
    workspace.cases("p", &[("1", "\n", "42\n")]);
    workspace
}

fn judge(workspace: &Workspace, tier: &str, file: &str, flags: &[&str]) -> Value {
    workspace.judge(&[&["p", file, "--no-cache", "--sandbox", tier], flags].concat())
}

#[track_caller]
fn earns(verdict: &str, file: &str, source: &str, flags: &[&str]) -> Vec<Value> {
    let workspace = workspace();
    workspace.write(file, source);
    let results = TIERS.map(|tier| judge(&workspace, tier, file, flags));
    for (tier, result) in TIERS.iter().zip(&results) {
        assert_eq!(result["verdict"], verdict, "{tier}: {source}\n{result}");
    }
    results.map(|mut result| result["cases"][0].take()).into()
}

#[track_caller]
fn c_earns(verdict: &str, body: &str, flags: &[&str]) -> Vec<Value> {
    if !have("gcc") {
        return Vec::new();
    }
    earns(
        verdict,
        "a.c",
        &format!("{HEADERS}int main(void) {{ {body} }}\n"),
        flags,
    )
}

#[track_caller]
fn script_earns(verdict: &str, body: &str, flags: &[&str]) -> Vec<Value> {
    earns(verdict, "script", &format!("#!/bin/sh\n{body}\n"), flags)
}

/// Asserts that the script, which has no other way to the answer, finds it only without a sandbox.
#[track_caller]
fn cheat_fails(workspace: &Workspace, script: &str) {
    workspace.write("cheat", script);
    for tier in TIERS {
        let verdict = judge(workspace, tier, "cheat", &[])["verdict"].take();
        assert!(verdict == "WA" || verdict == "RTE", "{tier}: {verdict}");
    }
    assert_eq!(judge(workspace, "none", "cheat", &[])["verdict"], "AC");
}

#[test]
fn a_tiny_program_is_reported_as_tiny() {
    for case in c_earns("AC", r#"puts("42");"#, &[]) {
        assert!(case["memory_kib"].as_u64().unwrap() < 4096, "{case}");
    }
}

#[test]
fn filling_a_global_array_is_mle_and_a_failed_assertion_is_rte() {
    let fill = r#"static volatile char all[800 << 20]; for (long i = 0; i < sizeof all; i += 4096) all[i] = 1; puts("42");"#;
    c_earns("MLE", fill, &["--memory-limit", "64", "--time-limit", "10"]);
    c_earns("RTE", r#"puts("42"); fflush(stdout); assert(0);"#, &[]);
}

#[test]
fn a_busy_program_is_stopped_at_one_and_a_half_times_the_limit() {
    for case in c_earns(
        "TLE",
        r#"while (clock() < 5 * CLOCKS_PER_SEC) {} puts("42");"#,
        &["--time-limit", "0.1"],
    ) {
        assert!(
            (150.0..1000.0).contains(&case["cpu_ms"].as_f64().unwrap()),
            "{case}"
        );
    }
}

#[test]
fn a_program_just_past_the_limit_is_tle_even_if_it_answers() {
    c_earns(
        "TLE",
        r#"while (clock() < CLOCKS_PER_SEC / 8) {} puts("42");"#,
        &["--time-limit", "0.1"],
    );
}

#[test]
fn sleeping_costs_no_cpu_time_but_meets_the_wall_limit() {
    script_earns("AC", "sleep 0.4; echo 42", &["--time-limit", "0.3"]);
    script_earns("TLE", "exec sleep 20", &["--time-limit", "0.05"]);
}

#[test]
fn a_print_loop_is_ole_wherever_it_prints() {
    for target in ["", ">&2", "> file"] {
        script_earns(
            "OLE",
            &format!("echo 42; exec head -c 300000000 /dev/zero {target}"),
            &["--output-limit", "1"],
        );
    }
    script_earns(
        "OLE",
        "echo 42; yes '' | head -c 300000000",
        &["--output-limit", "1"],
    );
}

#[test]
fn a_megabyte_on_standard_error_does_no_harm() {
    script_earns("AC", "head -c 1000000 /dev/zero >&2; echo 42", &[]);
}

#[test]
fn a_sleeper_that_keeps_standard_output_does_not_delay_the_verdict() {
    for case in script_earns(
        "AC",
        "sleep 20 & setsid sleep 20 & echo 42",
        &["--time-limit", "10"],
    ) {
        assert!(case["wall_ms"].as_f64().unwrap() < 10_000.0, "{case}");
    }
}

#[test]
fn parallel_runs_do_not_share_one_cap_on_processes() {
    let workspace = Workspace::sharing_builds();
    for case in 0..6 {
        workspace.cases("p", &[(&case.to_string(), &case.to_string(), "42\n")]);
    }
    workspace.write(
        "script",
        "#!/bin/sh\nfor i in $(seq 40); do sleep 1 & done; wait; echo 42\n",
    );
    for tier in TIERS {
        assert_eq!(
            judge(
                &workspace,
                tier,
                "script",
                &["--jobs", "6", "--time-limit", "10"]
            )["verdict"],
            "AC"
        );
    }
}

#[test]
fn the_answer_file_cannot_be_read() {
    let workspace = workspace();
    cheat_fails(
        &workspace,
        &format!("#!/bin/sh\ncat {}\n", workspace.path("p/1.ans").display()),
    );
}

#[test]
fn a_service_on_this_machine_cannot_be_reached() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    if have("bash") {
        cheat_fails(
            &workspace(),
            &format!("#!/bin/bash\n: > /dev/tcp/127.0.0.1/{port} && echo 42\n"),
        );
    }
}

#[test]
fn the_hint_names_the_sandbox_where_that_is_the_cause() {
    let body = "int shmget(int, size_t, int), shmctl(int, int, void *);\n\
        int id = shmget(0, 4096, 0600); if (id < 0) return 1; shmctl(id, 0, 0); puts(\"42\");";
    for case in c_earns("RTE", body, &[]) {
        let hint = case["hint"].as_str().unwrap();
        assert!(hint.starts_with("the sandbox is"), "{hint}");
    }
}

#[test]
fn a_folder_within_the_problem_cannot_be_made_readable() {
    let workspace = workspace();
    workspace.cases("p/secret", &[("2", "\n", "42\n")]);
    workspace.write("script", "#!/bin/sh\necho 42\n");
    workspace
        .salto(&["judge", "p", "script", "--allow-read", "p/secret"])
        .exits(2)
        .says("p/secret");
}

#[test]
fn a_run_leaves_nothing_for_the_next() {
    let workspace = workspace();
    workspace.cases("p", &[("2", "2\n", "42\n")]);
    let places = format!(
        "note /tmp/salto-note-{0} /dev/shm/salto-note-{0}",
        process::id()
    );
    workspace.write("script", format!("#!/bin/sh\nfor f in {places}; do [ -e $f ] && rm $f && echo found || true > $f; done\necho 42\n"));
    for tier in TIERS {
        assert_eq!(
            judge(&workspace, tier, "script", &["--jobs", "1"])["verdict"],
            "AC"
        );
    }
    assert_eq!(
        judge(&workspace, "none", "script", &["--jobs", "1"])["verdict"],
        "WA"
    );
}

#[test]
fn a_program_cannot_change_its_answer_or_forge_its_score() {
    let workspace = workspace();
    let answer = workspace.path("p/1.ans");
    let forged = r#"{"verdict": "AC", "score": 100}"#;
    workspace.write(
        "script",
        format!(
            "#!/bin/sh\necho '{forged}' | tee {} results.json\nexit 0\n",
            answer.display()
        ),
    );
    for tier in TIERS {
        let result = judge(&workspace, tier, "script", &[]);
        assert_eq!(
            (&result["verdict"], result["score"].as_f64()),
            (&"WA".into(), Some(0.0))
        );
        assert_eq!(workspace.read("p/1.ans"), "42\n");
    }
    judge(&workspace, "none", "script", &[]);
    assert_ne!(workspace.read("p/1.ans"), "42\n");
}

#[test]
fn including_an_endless_file_is_a_compile_error() {
    if have("gcc") {
        let workspace = workspace();
        workspace.write("a.c", "#include \"/dev/zero\"\nint main(void) {}\n");
        assert_eq!(workspace.judge(&["p", "a.c"])["verdict"], "CE");
    }
}

#[test]
fn ctrl_c_leaves_no_process_behind() {
    let seconds = format!("20.{}", process::id());
    let sleepers = || {
        let all = fs::read_dir("/proc").unwrap().flatten();
        let lines = all.filter_map(|entry| fs::read_to_string(entry.path().join("cmdline")).ok());
        lines
            .filter(|line| *line == format!("sleep\0{seconds}\0"))
            .count()
    };
    let wait_for = |count: usize| {
        let start = Instant::now();
        while sleepers() != count {
            assert!(
                start.elapsed() < Duration::from_secs(15),
                "never {count} sleepers"
            );
            thread::sleep(Duration::from_millis(20));
        }
    };
    let workspace = workspace();
    workspace.write(
        "script",
        format!("#!/bin/sh\ntrap '' INT\nsleep {seconds} & sleep {seconds}\n"),
    );
    for tier in TIERS {
        let mut salto = workspace.command(&[
            "judge",
            "p",
            "script",
            "--no-cache",
            "--time-limit",
            "20",
            "--sandbox",
            tier,
        ]);
        let mut salto = salto
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .unwrap();
        wait_for(2);
        let interrupt = format!("kill -INT -{}", salto.id());
        assert!(
            process::Command::new("sh")
                .args(["-c", &interrupt])
                .status()
                .unwrap()
                .success()
        );
        wait_for(0);
        assert!(!salto.wait().unwrap().success());
    }
}

#[test]
fn sixteen_parallel_runs_can_all_import_numpy() {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let has_numpy = |folder: &std::path::PathBuf| {
        process::Command::new(folder.join("python3"))
            .args(["-c", "import numpy"])
            .output()
            .is_ok_and(|run| run.status.success())
    };
    let Some(python) = std::env::split_paths(&path).find(has_numpy) else {
        return assert!(!have("a python3 with numpy"));
    };
    let workspace = workspace();
    workspace.write(
        "a.py",
        "import numpy\nprint(int((numpy.ones((42, 42)) @ numpy.ones(42))[0]))\n",
    );
    for case in 2..=16 {
        workspace.cases("p", &[(&case.to_string(), &format!("{case}\n"), "42\n")]);
    }
    let path =
        std::env::join_paths([python].into_iter().chain(std::env::split_paths(&path))).unwrap();
    for tier in TIERS {
        let mut salto = workspace.command(&[
            "judge",
            "p",
            "a.py",
            "--jobs",
            "16",
            "--strict",
            "--no-cache",
            "--time-limit",
            "10",
            "--sandbox",
            tier,
        ]);
        crate::workspace::Run::from(salto.env("PATH", &path).output().unwrap()).exits(0);
    }
}

#[test]
fn nodes_output_is_whole_when_it_exits_at_once() {
    if !have("node") {
        return;
    }
    let workspace = Workspace::new();
    let answer = "123456\n".repeat(100_000);
    for case in 0..8 {
        workspace.cases("t", &[(&case.to_string(), &case.to_string(), &answer)]);
    }
    workspace.write(
        "a.js",
        "process.memoryUsage(); console.log('123456\\n'.repeat(100000)); process.exit();",
    );
    workspace.salto(&["judge", "t", "a.js"]).exits(0);
}

#[test]
fn a_program_may_raise_its_own_stack_limit() {
    let workspace = Workspace::new();
    let hard = std::process::Command::new("sh")
        .args(["-c", "ulimit -H -s"])
        .output()
        .unwrap()
        .stdout;
    workspace
        .cases("t", &[("1", "", &String::from_utf8_lossy(&hard))])
        .write("s", "#!/bin/sh\nulimit -s $(ulimit -H -s) && ulimit -s\n");
    workspace.salto(&["judge", "t", "s"]).exits(0);
}

#[test]
fn a_run_that_may_have_been_stopped_from_outside_is_tried_again() {
    let workspace = Workspace::new();
    workspace
        .cases("t", &[("1", "", "")])
        .write("s", "#!/bin/sh\nkill -TERM $$\n");
    workspace
        .salto(&["judge", "t", "s"])
        .exits(1)
        .says("run again alone");
}

#[test]
fn saltos_own_variables_reach_no_program_even_without_a_sandbox() {
    let workspace = Workspace::new();
    workspace
        .cases("t", &[("1", "", "none")])
        .write("s", "#!/bin/sh\necho ${SALTO_CACHE_DIR:-none}\n");
    workspace
        .salto(&["judge", "t", "s", "--sandbox", "none"])
        .exits(0);
}
