//! `salto doctor`, and what salto does on hosts that lack a sandbox.

use std::process::Command;

use serde_json::Value;

use crate::workspace::{Run, SUM_SH, Workspace, have};

/// Runs salto in a private user namespace that allows no further ones. The host's limit is untouched.
fn without_namespaces(workspace: &Workspace, args: &[&str], temporary: &str) -> Run {
    // With no toolchain on the PATH, `doctor` has none to try.
    let script = r#"echo 0 > /proc/sys/user/max_user_namespaces && PATH=/absent exec "$@""#;
    let mut command = Command::new("unshare");
    command
        .args(["-Ur", "sh", "-c", script, "sh", env!("CARGO_BIN_EXE_salto")])
        .args(args);
    command
        .current_dir(workspace.path(""))
        .env("SALTO_CACHE_DIR", workspace.path("store"));
    command
        .env("TMPDIR", workspace.path(temporary))
        .output()
        .unwrap()
        .into()
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array()
        .unwrap()
        .iter()
        .find(|item| item["name"] == name)
        .unwrap()
}

#[test]
fn doctor_lists_the_protections_in_force() {
    let workspace = Workspace::sharing_builds();
    workspace
        .salto(&["doctor"])
        .exits(0)
        .says("a seccomp allow-list")
        .says("Languages");
    for (tier, confined) in [("landlock", true), ("none", false)] {
        let findings = workspace
            .salto(&["doctor", "--json", "--sandbox", tier])
            .exits(0)
            .json();
        assert_eq!(findings["sandbox"], tier);
        assert_eq!(
            named(&findings["protections"], "network")["in_force"],
            confined
        );
        assert_eq!(named(&findings["protections"], "time")["in_force"], true);
    }
}

#[test]
fn doctor_says_how_to_get_a_missing_language() {
    let workspace = Workspace::new();
    let run: Run = workspace
        .command(&["doctor", "--json"])
        .env("PATH", workspace.path("empty"))
        .output()
        .unwrap()
        .into();
    let findings = run.exits(0).json();
    let java = named(&findings["languages"], "Java");
    assert_eq!(java["available"], false);
    assert!(java["cure"].as_str().unwrap().contains("install"), "{java}");
}

#[test]
fn without_user_namespaces_salto_falls_back_and_says_so() {
    if !have("unshare") {
        return;
    }
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("script", SUM_SH)
        .write("tmp/.keep", "");
    let run = without_namespaces(&workspace, &["judge", "sum", "script", "--json"], "tmp");
    assert_eq!(
        run.exits(0).says("namespaces do not work here").json()["sandbox"],
        "landlock"
    );
    let findings = without_namespaces(&workspace, &["doctor", "--json"], "tmp")
        .exits(0)
        .json();
    assert_eq!(findings["sandbox"], "landlock");
    assert_eq!(named(&findings["tiers"], "namespaces")["available"], false);
    without_namespaces(
        &workspace,
        &["judge", "sum", "script", "--sandbox", "namespaces"],
        "tmp",
    )
    .exits(2)
    .says("max_user_namespaces");
}

#[test]
fn with_no_sandbox_salto_refuses_and_names_the_way_out() {
    if !have("unshare") {
        return;
    }
    let workspace = Workspace::new();
    workspace.sum().write("script", SUM_SH);
    // Landlock's scratch folder cannot be made in a folder that does not exist.
    without_namespaces(&workspace, &["judge", "sum", "script"], "absent")
        .exits(2)
        .says("--sandbox none")
        .says("TMPDIR");
    let findings = without_namespaces(&workspace, &["doctor", "--json"], "absent")
        .exits(1)
        .json();
    assert!(findings["sandbox"].is_null());
}
