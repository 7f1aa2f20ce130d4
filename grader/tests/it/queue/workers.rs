//! Which worker gets a job, and on whose terms.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use super::cluster::{Cluster, Process, eventually, workers_of};
use crate::workspace::SUM_SH;

/// A language whose interpreter is `toy`.
const TOY: &str = "languages:\n  toy:\n    name: Toy\n    extensions: [toy]\n    run: toy {main}\n";
const SUM_TOY: &str = "read a b\necho $((a + b))\n";

/// A cluster whose coordinator knows the language toy.
fn toy_cluster() -> Option<Cluster> {
    let cluster = Cluster::new()?;
    (cluster.here.write(".config/salto/languages.yaml", TOY)).write("sum.toy", SUM_TOY);
    Some(cluster)
}

/// A worker that has `version` of the interpreter, and `table` for the language.
fn toy_worker(cluster: &Cluster, name: &str, version: u32, table: &str) -> Process {
    cluster.worker_with(name, |home, _| {
        let toy = format!(
            "#!/bin/sh\n[ \"$1\" = --version ] && echo toy {version} && exit\nexec /bin/sh \"$@\"\n"
        );
        home.write("bin/toy", toy)
            .write(".config/salto/languages.yaml", table);
    })
}

#[test]
fn a_job_goes_only_to_a_worker_with_its_language() {
    let Some(cluster) = toy_cluster() else { return };
    let lacking = cluster.worker("lacking");
    let coordinator = cluster.start("judge sum sum.toy --json --queue-wait 100");
    coordinator.until_it_says("can take 1 job, for lack of toy");
    let _able = toy_worker(&cluster, "able", 1, TOY);
    assert_eq!(workers_of(&coordinator.finish().exits(0)), ["able"]);
    assert!(!lacking.log().contains("sum.toy"));
}

#[test]
fn a_script_is_passed_on_by_a_worker_without_its_interpreter() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    cluster
        .here
        .write("script", format!("#!/usr/bin/env toy\n{SUM_TOY}"));
    let lacking = cluster.worker("lacking");
    let run = cluster.salto("judge sum script --queue-wait 3").exits(2);
    run.says("script needs toy, but no worker has that");
    let coordinator = cluster.start("judge sum script --json --queue-wait 100");
    coordinator.until_it_says("no worker");
    let _able = toy_worker(&cluster, "able", 1, "tools: {toy: {names: [toy]}}\n");
    assert_eq!(workers_of(&coordinator.finish().exits(0)), ["able"]);
    lacking.until_it_says("script: declined");
}

#[test]
fn without_a_suitable_worker_the_command_says_so_and_ends() {
    let Some(cluster) = toy_cluster() else { return };
    let line = "judge sum sum.toy --queue-wait 3";
    cluster
        .salto(line)
        .exits(2)
        .says("has no worker; start `salto worker");
    let lacking = cluster.worker("lacking");
    cluster
        .salto(line)
        .exits(2)
        .says("sum.toy needs toy, but no worker");
    drop(lacking);
    let _other = toy_worker(&cluster, "other", 1, &TOY.replace("{main}", "-e {main}"));
    (cluster.salto(line).exits(2)).says("toy as this machine's language table defines it");
    assert_eq!(cluster.streams(), 0);
}

#[test]
fn another_toolchain_is_warned_of_and_outdates_stored_results() {
    let Some(cluster) = toy_cluster() else { return };
    cluster
        .here
        .write("slow.toy", format!("sleep 0.5\n{SUM_TOY}"));
    let old = toy_worker(&cluster, "old", 1, TOY);
    cluster
        .salto("judge sum sum.toy")
        .exits(0)
        .never_says("toolchain");
    let _new = toy_worker(&cluster, "new", 2, TOY);
    let run = cluster.salto("judge sum slow.toy --time-limit 20").exits(0);
    run.says("differ in their toolchain for toy")
        .says("old has toy 1")
        .says("new has toy 2");
    drop(old);
    assert_eq!(
        workers_of(&cluster.salto("judge sum sum.toy --json")),
        ["new"]
    );
}

#[test]
fn a_worker_of_another_version_is_named_and_not_used() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    cluster.here.write("right", SUM_SH);
    let mut future = TcpStream::connect(format!("127.0.0.1:{}", cluster.port)).unwrap();
    write!(
        future,
        "CONNECT {{\"verbose\":false}}\r\nSUB salto.call 1\r\n"
    )
    .unwrap();
    let coordinator = cluster.start("judge sum right --queue-wait 5");
    let mut lines = BufReader::new(future.try_clone().unwrap())
        .lines()
        .map(Result::unwrap);
    let call = lines.find(|line| line.starts_with("MSG")).unwrap();
    let answer = r#"{"version":"99.0.0","name":"future","body":{}}"#;
    let inbox = call.split(' ').nth(3).unwrap();
    write!(future, "PUB {inbox} {}\r\n{answer}\r\n", answer.len()).unwrap();
    coordinator
        .finish()
        .exits(2)
        .says("future runs salto 99.0.0");

    let worker = cluster.worker("present");
    let call = lines
        .next()
        .unwrap()
        .replace(env!("CARGO_PKG_VERSION"), "99.0.0");
    let refusal = "no jobs from a coordinator that runs salto 99.0.0";
    eventually(
        || worker.log(),
        || {
            write!(future, "PUB salto.call {}\r\n{call}\r\n", call.len()).unwrap();
            worker.log().contains(refusal)
        },
    );
}

#[test]
fn a_job_has_no_say_over_the_sandbox() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    let public = cluster.here.path("public/number");
    let peek = format!("#!/bin/sh\ncat {}\n", public.display());
    (cluster.here.cases("peek", &[("one", "\n", "7\n")]))
        .write("program", peek)
        .write(&public, "7\n");
    let closed = cluster.worker("closed");
    let run = cluster.salto("judge peek program --json --sandbox none --allow-read public");
    assert_ne!(run.json()["sandbox"], "none");
    run.exits(1).says("--allow-read does not reach the workers");
    drop(closed);
    let _open = cluster.worker_with("open", |_, command| {
        command.arg("--allow-read").arg(&public);
    });
    cluster.salto("judge peek program").exits(0);
}

#[test]
fn a_worker_without_a_sandbox_is_warned_of() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    cluster.here.write("right", SUM_SH);
    let _worker = cluster.worker_with("bare", |_, command| {
        command.args(["--sandbox", "none"]);
    });
    let run = cluster
        .salto("judge sum right --json")
        .says("the worker bare has no sandbox");
    assert_eq!(run.json()["sandbox"], "none");
}

#[test]
fn a_job_past_a_workers_caps_is_declined_rather_than_cut_down() {
    let Some(cluster) = Cluster::new() else {
        return;
    };
    cluster.here.write("right", SUM_SH);
    let line = "judge sum right --json --time-limit 1000";
    let _usual = cluster.worker("usual");
    let run = cluster.salto(&format!("{line} --queue-wait 3"));
    run.exits(2)
        .says("a limit of 1000 s is more than --max-time 600");
    let _patient = cluster.worker_with("patient", |_, command| {
        command.args(["--max-time", "1000"]);
    });
    assert_eq!(workers_of(&cluster.salto(line).exits(0)), ["patient"]);
}
