//! The sandbox under other circumstances, made by starting this test binary again.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, Stdio};
use std::{env, fs};

use rustix::process::{Pid, Signal, geteuid, kill_process, kill_process_group};
use salto_model::Tier;
use salto_sandbox::{Config, Error, Sandbox, best_tier};

use crate::rig::*;

/// Set for the inner copy of a test; its value is what the copy needs to know.
const INNER: &str = "SALTO_TEST_INNER";

/// The test `name` in a new process, started through the words of `wrapper`.
fn again(wrapper: &[&str], name: &str, value: &str) -> Command {
    let mut command = Command::new("env");
    command
        .args(wrapper)
        .arg(env::current_exe().unwrap())
        .args(["--exact", &format!("hosts::{name}")]);
    command.env(INNER, value).env(PROBE_VARIABLE, &*PROBE);
    command
}

fn assert_passes(command: &mut Command) {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        output.status.success() && !said.contains(" 0 passed"),
        "{said}"
    );
}

fn has_unshare() -> bool {
    let works = Command::new("unshare")
        .args(["-Ur", "true"])
        .status()
        .is_ok_and(|status| status.success());
    if !works {
        skip("`unshare -Ur` does not work here");
    }
    works
}

#[test]
fn every_promise_also_holds_for_an_ordinary_user() {
    if !geteuid().is_root() {
        return eprintln!("the other tests already run as an ordinary user");
    }
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    let mut copy = Command::new("install");
    assert!(
        copy.arg(env::current_exe().unwrap())
            .arg(&*PROBE)
            .arg(folder.path())
            .status()
            .unwrap()
            .success()
    );
    let copied = |path: &std::path::Path| folder.path().join(path.file_name().unwrap());
    let mut suite = Command::new(copied(&env::current_exe().unwrap()));
    suite
        .uid(54321)
        .gid(54321)
        .current_dir(&folder)
        .env_remove("TMPDIR");
    assert_passes(suite.env(PROBE_VARIABLE, copied(&PROBE)));
}

#[test]
fn without_user_namespaces_landlock_is_chosen_and_the_reason_given() {
    if env::var(INNER).is_ok() {
        let (tier, reason) = best_tier().unwrap();
        assert_eq!(tier, Tier::Landlock);
        assert!(reason.unwrap().contains("max_user_namespaces"));
        let mut sandbox = Sandbox::new(&Config::new(tier)).unwrap();
        assert_eq!(printed(&mut sandbox, &probe("read /etc/passwd")), "denied");
    } else if has_unshare() {
        // The setting belongs to the private namespace; the host's is untouched.
        let script = r#"echo 0 > /proc/sys/user/max_user_namespaces && exec "$@""#;
        let name = "without_user_namespaces_landlock_is_chosen_and_the_reason_given";
        assert_passes(&mut again(
            &["unshare", "-Ur", "sh", "-c", script, "sh"],
            name,
            "",
        ));
    }
}

#[test]
fn a_host_that_refuses_only_a_late_step_also_falls_back() {
    if env::var(INNER).is_ok() {
        let (tier, reason) = best_tier().unwrap();
        assert_eq!(tier, Tier::Landlock);
        assert!(reason.unwrap().contains("mount /proc"));
    } else if has_unshare() {
        // Container engines cover parts of /proc like this, and then no fresh one can be mounted.
        let script = r#"mount --bind /dev/null /proc/uptime && exec "$@""#;
        let name = "a_host_that_refuses_only_a_late_step_also_falls_back";
        assert_passes(&mut again(
            &["unshare", "-Urm", "sh", "-c", script, "sh"],
            name,
            "",
        ));
    }
}

#[test]
fn processes_are_capped_where_root_is_the_only_user() {
    if env::var(INNER).is_ok() {
        for mut sandbox in both_tiers() {
            assert_eq!(printed(&mut sandbox, &probe("forks 40")), "15");
        }
    } else if has_unshare() {
        assert_passes(&mut again(
            &["unshare", "-Ur"],
            "processes_are_capped_where_root_is_the_only_user",
            "",
        ));
    }
}

#[test]
fn a_full_disk_is_an_error_and_not_an_outcome() {
    if env::var(INNER).is_ok() {
        let mut sandbox = Sandbox::new(&Config::new(Tier::Landlock)).unwrap();
        // It cleans up and reports success, so nothing but the free space tells of the failure.
        let result = sandbox.run(&shell("head -c 2000000 /dev/zero > a; rm a"));
        assert!(matches!(result, Err(Error::DiskFull(_))), "{result:?}");
    } else if has_unshare() {
        let folder = tempfile::tempdir().unwrap();
        let script = r#"mount -t tmpfs -o size=1m tmpfs "$TMPDIR" && exec "$@""#;
        let name = "a_full_disk_is_an_error_and_not_an_outcome";
        let mut inner = again(&["unshare", "-Urm", "sh", "-c", script, "sh"], name, "");
        assert_passes(inner.env("TMPDIR", folder.path()));
    }
}

#[test]
fn the_callers_small_stack_limit_is_not_passed_on() {
    if env::var(INNER).is_ok() {
        for mut sandbox in both_tiers() {
            assert_eq!(printed(&mut sandbox, &probe("recurse 200000")), "200000");
        }
    } else {
        let wrapper = ["sh", "-c", r#"ulimit -S -s 1024 && exec "$@""#, "sh"];
        assert_passes(&mut again(
            &wrapper,
            "the_callers_small_stack_limit_is_not_passed_on",
            "",
        ));
    }
}

#[test]
fn nothing_is_left_when_the_caller_is_killed() {
    if let Ok(value) = env::var(INNER) {
        let (tier, name) = value.split_once(' ').unwrap();
        let mut sandbox = Sandbox::new(&Config::new(tier.parse().unwrap())).unwrap();
        let outcome = sandbox.run(&probe(&format!("linger {name} 20000")));
        panic!("the run should have lasted until this process was killed: {outcome:?}");
    }
    let name = format!("orphan-{}", process::id());
    for tier in both_tiers().map(|sandbox| sandbox.tier()) {
        for whole_group in [false, true] {
            let temporary = tempfile::tempdir().unwrap();
            let test = "nothing_is_left_when_the_caller_is_killed";
            let mut caller = again(&[], test, &format!("{tier} {name}"));
            let mut caller = caller
                .env("TMPDIR", temporary.path())
                .stdout(Stdio::null())
                .process_group(0)
                .spawn()
                .unwrap();
            eventually("the run has children", || processes_with(&name).len() >= 2);
            let kill = if whole_group {
                kill_process_group
            } else {
                kill_process
            };
            kill(Pid::from_child(&caller), Signal::KILL).unwrap();
            caller.wait().unwrap();
            eventually("the run is gone", || processes_with(&name).is_empty());
            eventually("its folder is gone", || {
                fs::read_dir(&temporary).unwrap().count() == 0
            });
        }
    }
}
