//! Well-behaved programs run as they would anywhere.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use salto_model::End;
use salto_sandbox::{Blob, Command, Error};

use crate::rig::*;

#[test]
fn exit_statuses_and_signals_are_reported() {
    for mut sandbox in confined().chain([unconfined()]) {
        assert_eq!(
            sandbox.run(&probe("exit 127")).unwrap().end,
            End::Exited(127)
        );
        let aborted = sandbox.run(&probe("assert")).unwrap();
        assert_eq!(
            (aborted.end, aborted.exceeded),
            (End::Signaled(libc::SIGABRT), None)
        );
    }
}

#[test]
fn a_program_that_cannot_start_is_an_error_and_not_an_outcome() {
    for mut sandbox in confined() {
        let error = sandbox.run(&Command::new(["/usr/bin/no such program"], LIMITS));
        assert!(matches!(error, Err(Error::Start { .. })), "{error:?}");
        assert_eq!(printed(&mut sandbox, &shell("echo next")), "next");
    }
}

#[test]
fn far_more_than_a_pipe_holds_passes_through_both_streams() {
    let bytes: Vec<u8> = (0..3_000_000u32).map(|index| (index % 251) as u8).collect();
    let mut command = shell("tee /dev/stderr < /dev/stdin");
    command.stdin = Some(Blob::from_bytes(&bytes).unwrap());
    for mut sandbox in confined() {
        let outcome = sandbox.run(&command).unwrap();
        assert!(outcome.stdout.to_vec().unwrap() == bytes);
        assert!(outcome.stderr.to_vec().unwrap() == bytes);
    }
}

#[test]
fn opening_standard_output_again_loses_nothing() {
    for mut sandbox in confined() {
        assert_eq!(
            printed(&mut sandbox, &shell("echo 1; echo 2 > /dev/stdout; echo 3")),
            "1\n2\n3"
        );
    }
}

#[test]
fn a_run_may_signal_its_own_processes() {
    let script = "sleep 20 & kill $!; wait $! 2>/dev/null; echo $?";
    for mut sandbox in confined() {
        assert_eq!(printed(&mut sandbox, &shell(script)), "143");
    }
}

#[test]
fn the_environment_is_fixed_and_can_be_added_to() {
    let mut command =
        shell(r#"[ "$HOME" = "$PWD" ] && [ "$TMPDIR" = "$PWD" ] && echo $LANG $LC_ALL $EXTRA"#);
    command.env = vec![("LC_ALL".into(), "C".into()), ("EXTRA".into(), "1".into())];
    for mut sandbox in confined() {
        assert_eq!(printed(&mut sandbox, &command), "C.UTF-8 C 1");
    }
}

#[test]
fn a_build_that_only_its_owner_can_read_still_runs() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    fs::write(&program, "#!/bin/sh\n[ -r \"$0\" ] && echo private").unwrap();
    for path in [folder.path(), &program] {
        fs::set_permissions(path, fs::Permissions::from_mode(0o700)).unwrap();
    }
    let mut command = Command::new([program], LIMITS);
    command.readable.push(folder.path().into());
    for mut sandbox in confined() {
        assert_eq!(printed(&mut sandbox, &command), "private");
    }
}

#[test]
fn a_compiler_works_and_cannot_include_a_file_outside() {
    let marker = tempfile::NamedTempFile::new().unwrap();
    fs::write(&marker, "the_secret_answer").unwrap();
    let thief = shell(&format!(
        "echo '#include \"{}\"' | cc -E -x c -",
        marker.path().display()
    ));
    let honest = shell("echo 'int main() { return 7; }' > a.c && cc a.c && ./a.out; echo $?");
    for mut sandbox in confined() {
        assert_eq!(printed(&mut sandbox, &honest), "7");
        assert!(!printed(&mut sandbox, &thief).contains("the_secret_answer"));
    }
    assert!(printed(&mut unconfined(), &thief).contains("the_secret_answer"));
}
