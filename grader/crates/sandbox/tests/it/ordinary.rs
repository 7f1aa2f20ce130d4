//! What ordinary programs expect of a Unix system works on both tiers.

use std::path::Path;

use salto_model::{End, Tier};
use salto_sandbox::{Command, Denied};

use crate::rig::*;

fn assert_prints(command: &Command, expected: &str) {
    for mut sandbox in confined() {
        let outcome = sandbox.run(command).unwrap();
        let said = text(&outcome.stdout) + &text(&outcome.stderr);
        assert_eq!((said.trim(), outcome.exceeded), (expected, None));
    }
}

#[test]
fn files_in_tmp_can_be_made_listed_moved_and_removed() {
    let script =
        "mkdir -p /tmp/a/b && echo 1 > /tmp/a/b/f && echo 2 >> /tmp/a/b/f && [ -w /tmp/a/b/f ] &&
        mv /tmp/a/b/f /tmp/a/b/g && ls /tmp/a/b && mv /tmp/a/b/g own && rm -r /tmp/a && cat own &&
        cd /tmp && echo 3 > relative && cat /tmp/relative && ls";
    assert_prints(&shell(script), "g\n1\n2\n3\nrelative");
}

#[test]
fn tmp_is_writable_beside_a_readable_folder_in_it() {
    let folder = tempfile::tempdir_in("/tmp").unwrap();
    std::fs::write(folder.path().join("given"), "1").unwrap();
    let given = folder.path().display();
    let mut command = shell(&format!("cp {given}/given /tmp/copy && cat /tmp/copy"));
    command.readable.push(folder.path().into());
    assert_prints(&command, "1");
}

#[test]
fn tmpfile_named_semaphores_and_unix_sockets_work() {
    for way in [
        "tmpfile",
        "semaphore",
        "unix-own socket",
        "unix-own /tmp/socket",
    ] {
        assert_prints(&probe(way), "through");
    }
}

#[test]
fn locks_on_a_runs_own_files_exclude_each_other() {
    assert_prints(&probe("lock-twice file"), "denied");
}

#[test]
fn a_file_outside_is_absent_rather_than_forbidden() {
    // Node stops if it may not open its optional OpenSSL configuration.
    let absent = "cat: /etc/passwd: No such file or directory";
    assert_prints(&shell("cat /etc/passwd"), absent);
}

#[test]
fn pythons_multiprocessing_getpass_and_sqlite_work() {
    const PYTHON: &str = "/usr/bin/python3";
    if !Path::new(PYTHON).exists() {
        return skip("there is no /usr/bin/python3");
    }
    let script = r#"
import getpass, multiprocessing, sqlite3
database = sqlite3.connect("data.db")
print(getpass.getuser(), *database.execute("pragma journal_mode=wal").fetchone())
database.execute("create table t as select 7")
print(*sqlite3.connect("data.db").execute("select * from t").fetchone())
with multiprocessing.get_context("forkserver").Pool(2) as pool:
    print(pool.map(abs, [-1, -2]))
"#;
    let command = Command::new([PYTHON, "-S", "-c", script], LIMITS);
    for mut sandbox in both_tiers() {
        let outcome = sandbox.run(&command).unwrap();
        let said = text(&outcome.stdout) + &text(&outcome.stderr);
        assert_eq!(said, "nobody wal\n7\n[1, 2]\n");
        assert_eq!((outcome.end, outcome.exceeded), (End::Exited(0), None));
    }
}

#[test]
fn what_a_tier_cannot_allow_is_reported() {
    for mut sandbox in both_tiers() {
        let is_landlock = sandbox.tier() == Tier::Landlock;
        let mut denied = |command: Command| sandbox.run(&command).unwrap().denied;
        assert_eq!(denied(probe("tmpfile")), None);
        assert_eq!(denied(probe("sysv")), Some(Denied::SharedIpc));
        let session = is_landlock.then_some(Denied::NewSession);
        assert_eq!(denied(shell("setsid true; :")), session);
        let folder = is_landlock.then_some(Denied::TemporaryFolderUse);
        assert_eq!(denied(shell("mkdir /tmp/a && cd /tmp/a")), folder);
    }
}
