//! Creates the namespaces, and decides who the launcher and its runs are inside them.

use std::fs;
use std::io::{self, Read, Write};

use rustix::process::{Gid, Pid, Signal, Uid, getegid, geteuid, kill_process};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet};

use crate::error::{Step, checked};
use crate::protection::Identity;

const NOBODY: u32 = 65534;

/// The two results of [`fork`].
pub(super) enum Side {
    Outside(Pid),
    Inside(Identity),
}

/// Forks into new namespaces. The child returns once the parent has mapped its users.
pub(super) fn fork() -> io::Result<Side> {
    let (mut mapped, mut notify_mapped) = io::pipe()?;
    let flags = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC
        | libc::CLONE_NEWUTS
        | libc::SIGCHLD;
    // SAFETY: with no new stack this is `fork`, and the process has one thread.
    let forked = unsafe {
        libc::syscall(
            libc::SYS_clone,
            flags as usize,
            0usize,
            0usize,
            0usize,
            0usize,
        )
    };
    let forked = checked(forked).map_err(|error| match error.raw_os_error() {
        Some(libc::ENOSPC) => {
            io::Error::other("the host's limit on them (user.max_user_namespaces) is reached")
        }
        _ => error,
    });
    let Some(child) = Pid::from_raw(forked.step("create namespaces")? as i32) else {
        drop(notify_mapped);
        let mut byte = [0];
        if mapped.read_exact(&mut byte).is_err() {
            super::entry::exit();
        }
        let all = [Identity::Caller, Identity::Nobody, Identity::Root];
        return Ok(Side::Inside(all[usize::from(byte[0])]));
    };
    let identity = map_users(child)
        .step("map users into a namespace")
        .inspect_err(|_| {
            let _ = kill_process(child, Signal::KILL);
        })?;
    notify_mapped.write_all(&[identity as u8])?;
    Ok(Side::Outside(child))
}

fn map_users(child: Pid) -> io::Result<Identity> {
    let write =
        |file: &str, text: &str| fs::write(format!("/proc/{}/{file}", child.as_raw_pid()), text);
    let (user, group) = (geteuid(), getegid());
    let needed = CapabilitySet::SETUID
        | CapabilitySet::SETGID
        | CapabilitySet::CHOWN
        | CapabilitySet::DAC_OVERRIDE
        | CapabilitySet::FOWNER;
    if user.is_root()
        && thread::capabilities(None)?.effective.contains(needed)
        && let (Some(users), Some(groups)) = (identity_map("uid_map"), identity_map("gid_map"))
    {
        write("uid_map", &users)?;
        write("gid_map", &groups)?;
        return Ok(Identity::Nobody);
    }
    write("setgroups", "deny")?;
    write("uid_map", &format!("{NOBODY} {} 1", user.as_raw()))?;
    write("gid_map", &format!("{NOBODY} {} 1", group.as_raw()))?;
    Ok(if user.is_root() {
        Identity::Root
    } else {
        Identity::Caller
    })
}

/// A map of every id that exists here to itself, if `nobody` is among them.
fn identity_map(file: &str) -> Option<String> {
    let mut map = String::new();
    let mut has_nobody = false;
    for line in fs::read_to_string(format!("/proc/self/{file}"))
        .ok()?
        .lines()
    {
        let mut numbers = line.split_whitespace().flat_map(str::parse::<u64>);
        let (first, count) = (numbers.next()?, numbers.nth(1)?);
        has_nobody |= (first..first + count).contains(&NOBODY.into());
        map += &format!("{first} {first} {count}\n");
    }
    has_nobody.then_some(map)
}

/// Takes on `identity`. The launcher keeps its capabilities in the namespace; `exec` drops them.
pub(super) fn assume(identity: Identity) -> io::Result<()> {
    let bits = CapabilitiesSecureBits::NO_ROOT | CapabilitiesSecureBits::NO_SETUID_FIXUP;
    thread::set_capabilities_secure_bits(bits).step("use capabilities in a user namespace")?;
    rustix::system::sethostname(b"salto").step("set the host name")?;
    if identity == Identity::Nobody {
        become_nobody().step("change user")?;
    }
    Ok(())
}

fn become_nobody() -> io::Result<()> {
    let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
    // This fails where an enclosing namespace forbids `setgroups`. The groups then stay as they are.
    let _ = thread::set_thread_groups(&[]);
    thread::set_thread_res_gid(group, group, group)?;
    thread::set_thread_res_uid(user, user, user)?;
    // Root's toolchains and builds may be private to root. Runs keep the one capability that opens
    // them; they see only what is mounted for them, and all of that is read-only.
    let mut sets = thread::capabilities(None)?;
    sets.inheritable = CapabilitySet::DAC_OVERRIDE;
    thread::set_capabilities(None, sets)?;
    Ok(thread::configure_capability_in_ambient_set(
        CapabilitySet::DAC_OVERRIDE,
        true,
    )?)
}
