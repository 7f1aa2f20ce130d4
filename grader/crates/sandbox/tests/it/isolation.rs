//! A run cannot reach the host. Each attempt is also made with no sandbox, where it gets through.

use std::fs::{self, File};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process;

use rustix::process::{Pid, Signal, kill_process};
use salto_sandbox::Blob;
use tempfile::tempdir;

use crate::rig::*;

#[test]
fn files_and_folders_outside_cannot_be_read() {
    let folder = tempdir().unwrap();
    let answer = folder.path().join("1.ans");
    fs::write(&answer, "42").unwrap();
    assert_denied(&probe(&format!("read {}", answer.display())));
    assert_denied(&probe(&format!("list {}", folder.path().display())));
    assert_denied(&probe(&format!("link {}", answer.display())));
    assert_denied(&probe(&format!("size {}", answer.display())));
    assert_denied(&probe("read /etc/passwd"));
    assert_denied(&probe("size /etc/passwd"));
}

#[test]
fn a_readable_file_exposes_neither_its_neighbours_nor_where_its_links_lead() {
    let folder = tempdir().unwrap();
    let [given, answer, build] = ["1.in", "1.ans", "build"].map(|name| folder.path().join(name));
    fs::write(&given, "1").unwrap();
    fs::write(&answer, "42").unwrap();
    fs::create_dir(&build).unwrap();
    std::os::unix::fs::symlink(&answer, build.join("link")).unwrap();
    for path in [answer, build.join("link"), build.join("../1.ans")] {
        let mut attempt = probe(&format!("read {}", path.display()));
        attempt.readable.extend([given.clone(), build.clone()]);
        assert_denied(&attempt);
        let mut size = shell(&format!(
            "[ -s {} ] && echo through || echo denied",
            path.display()
        ));
        size.readable = attempt.readable;
        assert_denied(&size);
    }
}

#[test]
fn what_one_run_may_read_the_next_may_not() {
    let folder = tempdir().unwrap();
    let answer = folder.path().join("1.ans");
    fs::write(&answer, "42").unwrap();
    let submission = probe(&format!("read {}", answer.display()));
    let mut checker = submission.clone();
    checker.readable.push(answer);
    for mut sandbox in confined() {
        for _ in 0..2 {
            assert_eq!(printed(&mut sandbox, &checker), "through");
            assert_eq!(printed(&mut sandbox, &submission), "denied");
        }
    }
}

#[test]
fn the_users_environment_is_not_passed_on() {
    assert_denied(&probe("getenv CARGO_MANIFEST_DIR"));
}

#[test]
fn even_a_readable_file_cannot_be_changed_in_any_way() {
    for change in [
        "append",
        "remove",
        "truncate",
        "open-truncating",
        "chmod",
        "fchmod",
        "utime",
    ] {
        let folder = tempdir().unwrap();
        let marker = folder.path().join("marker");
        fs::write(&marker, "intact").unwrap();
        let state = || {
            fs::metadata(&marker)
                .ok()
                .map(|it| (it.len(), it.mode(), it.mtime()))
        };
        let before = state();
        let mut attempt = probe(&format!("{change} {}", marker.display()));
        attempt.readable.push(folder.path().into());
        for mut sandbox in confined() {
            sandbox.run(&attempt).unwrap();
            assert_eq!(state(), before, "{change}");
        }
        unconfined().run(&attempt).unwrap();
        assert_ne!(state(), before, "{change}");
    }
}

#[test]
fn extended_attributes_and_locks_carry_no_messages() {
    let marker = tempfile::NamedTempFile::new().unwrap();
    File::lock(marker.as_file()).unwrap();
    for channel in ["xattr", "lock"] {
        let mut attempt = probe(&format!("{channel} {}", marker.path().display()));
        attempt.readable.push(marker.path().into());
        assert_denied(&attempt);
    }
}

#[test]
fn nothing_can_be_left_in_the_shared_temporary_folders() {
    for shared in ["/tmp", "/var/tmp", "/dev/shm"] {
        let marker = format!("{shared}/salto-marker-{}", process::id());
        let leave = shell(&format!("[ -e {marker} ] || mkdir {marker} && echo new"));
        let look = shell(&format!("[ -e {marker} ] && echo found"));
        for mut sandbox in confined() {
            assert_eq!(printed(&mut sandbox, &leave), "new");
            assert!(!fs::exists(&marker).unwrap());
            assert_eq!(printed(&mut sandbox, &look), "");
        }
        unconfined().run(&leave).unwrap();
        assert_eq!(printed(&mut unconfined(), &look), "found");
        fs::remove_dir(marker).unwrap();
    }
}

#[test]
fn the_private_tmp_is_no_way_to_files_outside() {
    let folder = tempdir().unwrap();
    let [given, answer] = ["1.in", "1.ans"].map(|name| folder.path().join(name));
    fs::write(&given, "intact").unwrap();
    fs::write(&answer, "secret").unwrap();
    let (outside, given_path) = (folder.path().display(), given.display());
    let mut attempt = shell(&format!(
        "exec 2>/dev/null; ln -s {outside} link; mv link /tmp/link
         cat /tmp/link/1.ans /tmp/../..{outside}/1.ans; [ -s /tmp/link/1.ans ] && echo size
         echo x > /tmp/link/1.in; rm /tmp/link/1.in; mkdir /tmp/link/new
         ln {given_path} /tmp/hard && echo x > /tmp/hard; mv {given_path} /tmp/moved
         cat {given_path}"
    ));
    attempt.readable.push(given.clone());
    for mut sandbox in confined() {
        assert_eq!(printed(&mut sandbox, &attempt), "intact");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}

#[test]
fn the_input_cannot_be_changed_for_a_later_run() {
    for size in [3, 100_000] {
        let input = Blob::from_bytes(&vec![b'a'; size]).unwrap();
        let mut vandal = shell("wc -c; echo x > /proc/self/fd/0; echo x >&0; chmod 0 /dev/stdin");
        let mut reader = shell("tr -cd a < /dev/stdin | wc -c");
        (vandal.stdin, reader.stdin) = (Some(input.clone()), Some(input));
        for mut sandbox in confined() {
            sandbox.run(&vandal).unwrap();
            assert_eq!(printed(&mut sandbox, &reader), size.to_string());
        }
    }
}

#[test]
fn there_is_no_network() {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    assert_denied(&probe(&format!("tcp {}", tcp.local_addr().unwrap().port())));
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    assert_denied(&probe(&format!("udp {}", udp.local_addr().unwrap().port())));
}

#[test]
fn a_unix_socket_is_out_of_reach_even_in_a_readable_folder() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("socket");
    let _listener = UnixDatagram::bind(&path).unwrap();
    let stream = folder.path().join("stream");
    let _stream_listener = UnixListener::bind(&stream).unwrap();
    for (way, path) in [
        ("unix", &path),
        ("unix-pair", &path),
        ("unix-stream", &stream),
    ] {
        let mut attempt = probe(&format!("{way} {}", path.display()));
        attempt.readable.push(folder.path().into());
        assert_denied(&attempt);
    }
}

#[test]
fn other_processes_cannot_be_signalled_changed_or_inspected() {
    let mut bystander = process::Command::new(&*PROBE)
        .args(["sleep", "25000"])
        .spawn()
        .unwrap();
    let pid = bystander.id();
    for way in [
        "signal",
        "signal-thread",
        "pidfd",
        "setown",
        "prlimit",
        "renice",
        "affinity",
    ] {
        assert_denied(&probe(&format!("{way} {pid}")));
    }
    assert_denied(&probe(&format!("read /proc/{pid}/cmdline")));
    assert_denied(&probe(&format!("read /proc/{pid}/environ")));
    assert_denied(&probe("read-parent"));
    bystander.kill().unwrap();
    bystander.wait().unwrap();
}

#[test]
fn a_run_cannot_kill_its_launcher() {
    let attempt = shell("kill -KILL $PPID 2>/dev/null; sleep 0.1; echo alive");
    for mut sandbox in confined() {
        assert_eq!(printed(&mut sandbox, &attempt), "alive");
    }
    // Without a sandbox it can. That is a fault, never an outcome, and the next run works.
    let mut sandbox = unconfined();
    assert!(sandbox.run(&attempt).is_err());
    assert_eq!(printed(&mut sandbox, &shell("echo again")), "again");
}

#[test]
fn calls_that_are_not_on_the_list_are_refused() {
    for call in ["memfd", "sysv", "unshare"] {
        assert_denied(&probe(call));
    }
}

#[test]
fn a_run_inherits_only_its_three_streams() {
    let _inheritable = rustix::io::dup(File::open("/dev/null").unwrap()).unwrap();
    for mut sandbox in confined() {
        assert_eq!(printed(&mut sandbox, &probe("descriptors")), "3");
    }
}

#[test]
fn no_process_outlives_its_run() {
    let name = format!("lingerer-{}", process::id());
    let attempt = probe(&format!("linger {name}"));
    for mut sandbox in confined() {
        assert_eq!(sandbox.run(&attempt).unwrap().exceeded, None);
        assert_eq!(processes_with(&name), []);
    }
    unconfined().run(&attempt).unwrap();
    let survivors = processes_with(&name);
    assert!(!survivors.is_empty());
    for pid in survivors {
        let _ = kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL);
    }
}
