//! What goes into the scratch folder, and what comes out of it.

use std::fs;
use std::path::PathBuf;

use salto_model::{ByteSize, Tier};
use salto_sandbox::{Blob, Collect, Config, Limit, Outcome, ScratchFile, exposed_by};

use crate::rig::*;

fn file(path: &str, content: &[u8], executable: bool) -> ScratchFile {
    ScratchFile {
        path: path.into(),
        content: Blob::from_bytes(content).unwrap(),
        executable,
    }
}

fn collected(outcome: &Outcome) -> Vec<String> {
    let describe =
        |file: &ScratchFile| format!("{}={}", file.path.display(), text(&file.content).trim());
    outcome.files.iter().map(describe).collect()
}

#[test]
fn files_go_in_and_those_asked_for_come_out() {
    let mut command = shell("./bin/copy; echo no > other");
    command.files = vec![
        file(
            "bin/copy",
            b"#!/bin/sh\ncat in > out/a; mkdir out/b; echo 2 > out/b/c",
            true,
        ),
        file("in", b"1", false),
    ];
    command.folders = vec!["out".into()];
    command.collect = Collect::Under("out".into());
    for mut sandbox in confined().chain([unconfined()]) {
        assert_eq!(
            collected(&sandbox.run(&command).unwrap()),
            ["out/a=1", "out/b/c=2"]
        );
    }
}

#[test]
fn given_files_count_against_no_limit() {
    let mut small = shell(":");
    small.limits.disk = ByteSize::kib(4);
    let mut large = shell("wc -c < big");
    large.files = vec![file("big", &vec![0; 20 << 20], false)];
    large.limits.memory = ByteSize::mib(16);
    for mut sandbox in both_tiers() {
        sandbox.run(&small).unwrap();
        let outcome = sandbox.run(&large).unwrap();
        assert_eq!(
            (text(&outcome.stdout).trim(), outcome.exceeded),
            ("20971520", None)
        );
    }
}

#[test]
fn a_run_can_make_a_program_and_execute_it() {
    let mut command = shell("echo 'echo made' > made; chmod +x made; ./made");
    command.collect = Collect::Under("made".into());
    for mut sandbox in confined() {
        let outcome = sandbox.run(&command).unwrap();
        assert_eq!(text(&outcome.stdout), "made\n");
        assert!(outcome.files[0].executable);
    }
}

#[test]
fn the_scratch_folder_starts_empty_whatever_was_left() {
    let litter = [
        shell("mkdir 1 a a/1; : > .x; mkfifo p; ln -s / l; chmod 0 a ."),
        probe("nest 300"),
    ];
    for mut sandbox in confined() {
        for command in &litter {
            sandbox.run(command).unwrap();
            assert_eq!(
                printed(&mut sandbox, &shell("ls -A; : > new && echo fresh")),
                "fresh"
            );
        }
    }
}

#[test]
fn links_and_pipes_are_neither_followed_nor_opened() {
    let outside = tempfile::tempdir().unwrap();
    let marker = outside.path().join("marker");
    fs::write(&marker, "secret").unwrap();
    let script = format!(
        "ln -s {} in; ln -s {} out; ln -s loop loop; mkfifo pipe; echo 1 > real",
        marker.display(),
        outside.path().display()
    );
    let mut next = shell(":");
    next.files = vec![
        file("in", b"overwritten", false),
        file("out/marker", b"overwritten", false),
    ];
    for mut sandbox in confined() {
        for (under, expected) in [
            ("", &["real=1"][..]),
            ("in", &[]),
            ("out/marker", &[]),
            ("pipe", &[]),
        ] {
            let mut command = shell(&script);
            command.collect = Collect::Under(under.into());
            assert_eq!(collected(&sandbox.run(&command).unwrap()), expected);
        }
        sandbox.run(&next).unwrap();
        assert_eq!(fs::read_to_string(&marker).unwrap(), "secret");
    }
}

#[test]
fn sparse_files_cannot_swell_on_the_way_out() {
    let mut command = probe("sparse-files 7 100");
    command.collect = Collect::Under(PathBuf::new());
    for mut sandbox in both_tiers() {
        let outcome = sandbox.run(&command).unwrap();
        assert_eq!(
            (outcome.exceeded, outcome.files.len()),
            (Some(Limit::Disk), 0)
        );
    }
}

#[test]
fn a_given_path_cannot_lead_outside() {
    for path in ["../escaped", "/escaped"] {
        let mut command = shell(":");
        command.files = vec![file(path, b"", false)];
        let error = unconfined().run(&command).unwrap_err().to_string();
        assert!(error.contains("leads outside"), "{error}");
    }
}

#[test]
fn a_readable_path_works_through_links_and_after_being_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real", "link"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("real", &link).unwrap();
    let mut command = shell(&format!("cat {}/file", link.display()));
    command.readable = vec![link.join("file"), link, folder.path().join("absent")];
    for mut sandbox in confined() {
        // More versions than a launcher keeps views of.
        for version in 0..12 {
            fs::create_dir(&real).unwrap();
            fs::write(real.join("file"), version.to_string()).unwrap();
            assert_eq!(printed(&mut sandbox, &command), version.to_string());
            fs::remove_dir_all(&real).unwrap();
        }
    }
}

#[test]
fn a_path_that_every_run_could_read_is_recognised() {
    let folder = tempfile::tempdir().unwrap();
    let mut config = Config::new(Tier::Landlock);
    let exposed = |config: &Config, path: &str| exposed_by(config, &folder.path().join(path));
    std::os::unix::fs::symlink("/usr/lib", folder.path().join("link")).unwrap();
    assert_eq!(
        exposed(&config, "link/not/yet/made"),
        Some("/usr/lib".into())
    );
    assert_eq!(exposed(&config, "/usr/src/app"), None);
    assert_eq!(exposed(&config, "package"), None);
    let data = folder.path().join("package/data");
    fs::create_dir_all(&data).unwrap();
    config.allow_read.push(data.clone());
    assert_eq!(exposed(&config, "package"), Some(data));
    assert_eq!(exposed(&config, "not-yet-made"), None);
    config.allow_read.push(folder.path().into());
    assert_eq!(exposed(&config, "package"), Some(folder.path().into()));
}
