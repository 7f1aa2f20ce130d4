//! A queue gives the results of a local run, keeps them, and leaves nothing behind.

use std::fs;
use std::os::unix::ffi::OsStrExt;

use super::cluster::{Cluster, DIFFERENCE, SLOW_SUM, workers_of};
use crate::workspace::{SUM_C, SUM_SH, Workspace, have};

const CHECKER: &str = "#!/bin/sh\n[ \"$(cat \"$2\")\" = \"$(cat \"$3\")\" ]\n";

#[test]
fn results_are_those_of_a_local_run_and_name_their_worker() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    let long = format!("5 6\n{}\n", "padding ".repeat(200_000));
    let odd_name = std::ffi::OsStr::from_bytes(b"folder/not\xffutf8.txt");
    (cluster.here.cases(
        "sum",
        &[("long", &long, "11\n"), ("windows", "1 1\r\n", "2\r\n")],
    ))
    .write("right", SUM_SH)
    .write("wrong", DIFFERENCE)
    .write("crash", "#!/bin/sh\necho oops >&2\nexit 3\n")
    .write("folder/run", SUM_SH)
    .write(odd_name, "")
    .write("checker", CHECKER);
    let _workers = [cluster.worker("a"), cluster.worker("b")];
    for flags in ["--reveal all", "--checker checker --convention exit-status"] {
        let line = format!("judge sum right wrong crash folder --json {flags}");
        let run = cluster.salto(&line).exits(1).never_says("another build");
        cluster.assert_as_local(&run, &line);
        assert!(workers_of(&run).iter().all(|it| it == "a" || it == "b"));
    }
    assert_eq!(cluster.streams(), 0);
}

#[test]
fn a_server_with_low_limits_gives_the_same_results() {
    let here = Workspace::new();
    let limits = "max_payload: 2048\njetstream { limits { max_ack_pending: 1 } }\n";
    here.write("limits.conf", limits);
    let Some(cluster) = Cluster::within(here, &["-c", "limits.conf"]) else {
        return;
    };
    let long = format!("5 6\n{}\n", "padding ".repeat(20_000));
    (cluster.here.cases("sum", &[("long", &long, "11\n")]))
        .write("right", SUM_SH)
        .write("wrong", DIFFERENCE)
        .write("crash", "#!/bin/sh\nexit 3\n");
    let _workers = [cluster.worker("a"), cluster.worker("b")];
    let line = "judge sum right wrong crash --json --all --reveal all";
    cluster.assert_as_local(&cluster.salto(line).exits(1), line);
}

#[test]
fn a_server_whose_messages_are_too_small_is_refused_at_once() {
    let here = Workspace::new();
    here.write("limits.conf", "max_payload: 512\n")
        .write("right", SUM_SH);
    if let Some(cluster) = Cluster::within(here, &["-js", "-c", "limits.conf"]) {
        cluster
            .salto("judge sum right")
            .exits(2)
            .says("max_payload of 512");
    }
}

#[test]
fn a_class_gets_the_marks_of_a_local_run() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    (cluster.here.write("class/student-a.sh", SUM_SH))
        .write("class/student-b.sh", DIFFERENCE)
        .write("class/student-c.docx", "an essay");
    let _worker = cluster.worker_with("a", |_, command| {
        command.env("PATH", "/bin");
    });
    let line = "grade sum --submissions class --json --out";
    let run = cluster.salto(&format!("{line} remote")).exits(0);
    cluster.assert_as_local(&run, &format!("{line} local"));
    assert_eq!(run.json()["results"][0]["worker"], "a");
    let marks = |folder| cluster.here.read(format!("{folder}/grades.csv"));
    assert_eq!(marks("remote"), marks("local"));
}

#[test]
fn verify_has_its_examples_judged_by_workers() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    cluster
        .here
        .write("right", SUM_SH)
        .write("wrong", DIFFERENCE);
    let worker = cluster.worker("a");
    cluster.salto("verify sum --reference right").exits(0);
    cluster.salto("verify sum --reference wrong").exits(1);
    worker.until_it_says("right: AC").until_it_says("wrong: WA");
}

#[test]
fn the_coordinator_needs_no_compiler_and_its_strictness_holds() {
    let Some(cluster) = Cluster::new().filter(|_| have("gcc")) else {
        return;
    };
    (cluster.here).write("windows.c", format!("#include <conio.h>\n{SUM_C}"));
    let path = std::env::var_os("PATH").unwrap();
    let _worker = cluster.worker_with("a", |_, command| {
        command.env("PATH", path);
    });
    for (line, verdict) in [
        ("judge sum windows.c --json", "AC"),
        ("judge sum windows.c --json --strict", "CE"),
    ] {
        let mut command = cluster.here.command(&super::cluster::words(line));
        command
            .args(["--queue", &cluster.url()])
            .env("PATH", "/nowhere");
        let run = crate::workspace::Run::from(command.output().unwrap());
        assert_eq!(run.json()["results"][0]["verdict"], verdict);
        cluster.assert_as_local(&run, line);
    }
}

#[test]
fn a_finished_job_is_not_sent_again_and_a_file_travels_once() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    let long = format!("5 6\n{}\n", "padding ".repeat(100));
    (cluster.here.cases("sum", &[("long", &long, "11\n")])).write("right", SUM_SH);
    let worker = cluster.worker("a");
    let jobs = || worker.log().matches("judging on").count();
    let files = || {
        let stamp = |file: std::io::Result<fs::DirEntry>| {
            file.unwrap().metadata().unwrap().modified().unwrap()
        };
        let blobs = fs::read_dir(worker.home.path(".store/store-1/blobs"));
        Vec::from_iter(blobs.unwrap().map(stamp))
    };
    let first = cluster.salto("judge sum right --json").exits(0);
    let fetched = files();
    assert_eq!(
        fetched.len(),
        3,
        "the problem, the long input and the source"
    );

    assert_eq!(cluster.salto("judge sum right --json").stdout, first.stdout);
    assert_eq!(jobs(), 1);
    cluster.salto("judge sum right --no-cache").exits(0);
    assert_eq!((jobs(), files()), (2, fetched));
    cluster.here.write("sum/long.ans", "12\n");
    cluster.salto("judge sum right").exits(1);

    // With nobody to do better, the record stands.
    drop(worker);
    cluster.salto("judge sum right").exits(1);
}

#[test]
fn a_judge_error_is_tried_again_and_never_stored() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    (cluster.here.write("right", SUM_SH)).write("broken", "#!/bin/sh\nexit 99\n");
    let worker = cluster.worker("a");
    let line = "judge sum right --checker broken --convention icpc --json";
    for tries in [2, 4] {
        cluster.assert_as_local(&cluster.salto(line).exits(3), line);
        assert_eq!(worker.log().matches("judging on").count(), tries);
    }
}

#[test]
fn a_result_too_long_for_one_message_arrives() {
    let here = crate::workspace::Workspace::new();
    here.write("server.conf", "max_payload: 140000\n")
        .write("right", SUM_SH);
    let Some(cluster) = Cluster::within(here, &["-js", "-c", "server.conf"]) else {
        return;
    };
    for case in 0..400 {
        (cluster.here).cases("sum", &[(&format!("{case:0200}"), "1 1\n", "2\n")]);
    }
    let _worker = cluster.worker("a");
    let run = cluster.salto("judge sum right --json").exits(0);
    assert_eq!(
        run.json()["results"][0]["cases"].as_array().unwrap().len(),
        404
    );
}

#[test]
fn two_coordinators_share_a_server() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    cluster
        .here
        .write("slow", SLOW_SUM)
        .write("wrong", DIFFERENCE);
    let first = cluster.worker("a");
    let slow = cluster.start("judge sum slow --time-limit 20 --json");
    first.until_it_says("slow: judging");
    let _second = cluster.worker("b");
    let line = "judge sum wrong --json";
    cluster.assert_as_local(&cluster.salto(line), line);
    assert_eq!(
        workers_of(&slow.finish().exits(0).never_says("lost")),
        ["a"]
    );
    assert_eq!(cluster.streams(), 0);
}
