//! Builds the read-only root folders that runs are confined to in the `namespaces` tier.
//!
//! They are built on a tmpfs that covers the host's `/proc`, the one folder that surely exists and
//! that no run is ever given. These mounts exist only in the launcher's mount namespace.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change,
    unmount,
};

use super::c_path;
use super::layout::Layout;
use super::temporary::TemporaryFolders;
use crate::error::{Step, checked};

pub(super) const PROC: &str = "/proc/proc";
pub(super) const SCRATCH: &str = "/proc/scratch";
/// Where runs find their working folder.
pub(super) const HOME: &str = "/salto-run";
/// Without access times, which one run could leave for the next to read.
pub(super) const SCRATCH_FLAGS: MountFlags = MountFlags::NOSUID
    .union(MountFlags::NODEV)
    .union(MountFlags::NOATIME);

/// Links to a process's own descriptors.
pub(super) const STREAM_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

/// Mounts what all root folders share.
pub(super) fn prepare() -> io::Result<()> {
    let private = MountPropagationFlags::REC | MountPropagationFlags::PRIVATE;
    mount_change("/", private).step("make mounts private")?;
    mount_tmpfs("/proc", MountFlags::NOSUID, c"mode=755").step("mount a tmpfs")?;
    fs::create_dir(PROC)?;
    fs::create_dir(SCRATCH)?;
    // A run sees only its own processes there: not the launcher, and nothing about the host.
    let flags = MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    let options = c"hidepid=ptraceable,subset=pid";
    mount("proc", PROC, "proc", flags, options).step("mount /proc")?;
    mount_tmpfs(SCRATCH, SCRATCH_FLAGS, c"mode=700,huge=never")
        .or_else(|_| mount_tmpfs(SCRATCH, SCRATCH_FLAGS, c"mode=700"))
        .step("mount the scratch folder")
}

/// Builds a root folder below the new folder `base`, and returns its path.
pub(super) fn build(
    base: &Path,
    layout: &Layout,
    working_folder: &Path,
    temporary: &TemporaryFolders,
) -> io::Result<PathBuf> {
    if layout.contains(Path::new("/")) {
        return Err(io::Error::other("the whole of / cannot be made readable"));
    }
    // What is readable below a temporary folder is put together apart, since that folder is mounted
    // last and would cover it.
    let (root, apart) = (base.join("root"), base.join("apart"));
    let in_root = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    let place = |path: &Path| {
        let is_covered = temporary.iter().any(|it| path.starts_with(it.path));
        let top = if is_covered { &apart } else { &root };
        top.join(path.strip_prefix("/").unwrap_or(path))
    };
    let is_outermost = |path: &Path| !path.parent().is_some_and(|above| layout.contains(above));
    let binds = || layout.readable.iter().filter(|it| is_outermost(it.0));
    let streams = STREAM_LINKS.map(|(link, target)| (Path::new(link), Path::new(target)));
    let links = layout.links.iter().map(|it| (&**it.0, &**it.1));
    let links: Vec<_> = (links.chain(streams).filter(|it| is_outermost(it.0))).collect();

    fs::create_dir(base)?;
    mount_tmpfs(base, MountFlags::NOSUID, c"mode=755")?;
    // Everything is made before anything of the host's is mounted, so none of it can land there.
    let mut folders = BTreeSet::from(["/proc", HOME].map(Path::new));
    folders.extend(
        layout
            .folders
            .iter()
            .map(PathBuf::as_path)
            .filter(|it| is_outermost(it)),
    );
    folders.extend(links.iter().filter_map(|(link, _)| link.parent()));
    folders.extend(binds().filter_map(|(path, &is_folder)| match is_folder {
        true => Some(path.as_path()),
        false => path.parent(),
    }));
    let mount_points = temporary.iter().map(|folder| in_root(folder.path));
    for folder in folders.into_iter().map(place).chain(mount_points) {
        fs::create_dir_all(folder)?;
    }
    for (file, _) in binds().filter(|(_, is_folder)| !**is_folder) {
        File::create(place(file))?;
    }
    for (link, target) in links {
        symlink(target, place(link))?;
    }

    for (path, _) in binds() {
        bind(path, &place(path))?;
    }
    bind(PROC.as_ref(), &in_root("/proc".as_ref()))?;
    make_read_only(base).step("make mounts read-only")?;
    bind(working_folder, &in_root(HOME.as_ref()))?;
    for folder in temporary.iter() {
        bind(&folder.real, &in_root(folder.path))?;
        for name in &folder.host_entries {
            let path = folder.path.join(name);
            if let Some(target) = layout.links.get(&path) {
                symlink(target, in_root(&path))?;
                continue;
            }
            match layout.readable.get(&path) {
                Some(false) => drop(File::create(in_root(&path))?),
                _ => fs::create_dir(in_root(&path))?,
            }
            bind(&place(&path), &in_root(&path))?;
        }
    }
    Ok(root)
}

/// Undoes [`build`].
pub(super) fn remove(base: &Path) -> io::Result<()> {
    unmount(base, UnmountFlags::DETACH)?;
    fs::remove_dir(base)
}

fn mount_tmpfs(target: impl AsRef<Path>, flags: MountFlags, options: &CStr) -> io::Result<()> {
    Ok(mount("tmpfs", target.as_ref(), "tmpfs", flags, options)?)
}

fn bind(source: &Path, target: &Path) -> io::Result<()> {
    mount_bind_recursive(source, target).step(&format!("mount {}", source.display()))
}

/// Makes `target` and all mounts below it read-only, with set-user-ID bits ignored.
fn make_read_only(target: &Path) -> io::Result<()> {
    let target = c_path(target)?;
    let attributes: [u64; 4] = [libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID, 0, 0, 0];
    // SAFETY: `attributes` has the layout of `struct mount_attr`; both pointers outlive the call.
    checked(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            target.as_ptr(),
            libc::AT_RECURSIVE,
            attributes.as_ptr(),
            size_of_val(&attributes),
        )
    })
    .map(drop)
}
