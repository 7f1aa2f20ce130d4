//! What every run gets from the host: programs, libraries, harmless devices and an environment.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, getrlimit};
use salto_model::{ByteSize, Tier};

use rustix::thread::{CapabilitySet, capabilities};

use crate::Config;

/// Named one by one, since `/usr/src`, `/usr/local/src` and `/opt` often hold people's work.
const SUBTREES: &str = "/usr/bin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/include \
    /usr/share /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec \
    /usr/local/include /bin /lib /lib32 /lib64 /nix/store /gnu/store /etc/alternatives \
    /etc/ld.so.cache /etc/localtime /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf \
    /etc/crypto-policies /etc/mono /etc/fpc.cfg";

/// Entries of `/etc` that start so belong to a toolchain.
const ETC_PREFIXES: [&str; 4] = ["java", "python3", "pypy3", "ld-musl-"];

pub(crate) const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

/// Numerical libraries would otherwise start a thread per core, and pass the cap on threads.
pub(crate) const ENVIRONMENT: [(&str, &str); 7] = [
    ("PATH", "/usr/local/bin:/usr/bin:/bin"),
    ("LANG", "C.UTF-8"),
    ("LC_ALL", "C.UTF-8"),
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("MKL_NUM_THREADS", "1"),
    // The search for leaks needs `ptrace`, and would fail every program that has it.
    ("ASAN_OPTIONS", "detect_leaks=0"),
];

/// The files and folders that every run may read. Not all of them exist.
pub(crate) fn subtrees() -> Vec<PathBuf> {
    let etc = fs::read_dir("/etc").into_iter().flatten().flatten();
    let toolchains = etc.filter(|entry| {
        let name = entry.file_name();
        let starts = |prefix: &&str| name.as_encoded_bytes().starts_with(prefix.as_bytes());
        ETC_PREFIXES.iter().any(starts)
    });
    let fixed = SUBTREES.split(' ').map(PathBuf::from);
    fixed.chain(toolchains.map(|entry| entry.path())).collect()
}

/// The readable file or folder through which every run could read `path` or a part of it: one that
/// holds `path`, or one of `config.allow_read` that lies within it. The path need not exist yet.
pub fn exposed_by(config: &Config, path: &Path) -> Option<PathBuf> {
    if config.tier == Tier::None {
        return None;
    }
    let path = std::path::absolute(path).ok()?;
    let nearest = path.ancestors().find_map(|part| part.canonicalize().ok())?;
    let holds_it = |tree: &PathBuf| {
        tree.canonicalize()
            .is_ok_and(|tree| nearest.starts_with(tree))
    };
    let is_within_it = |tree: &&PathBuf| {
        path.exists()
            && tree
                .canonicalize()
                .is_ok_and(|tree| tree.starts_with(&nearest))
    };
    let mut readable = subtrees().into_iter().chain(config.allow_read.clone());
    (readable.find(holds_it)).or_else(|| config.allow_read.iter().find(is_within_it).cloned())
}

/// The kernel's Landlock ABI version, if it has Landlock.
pub(crate) fn landlock_abi() -> Option<u32> {
    const ASK_VERSION: usize = 1;
    // SAFETY: with a null pointer and this flag, the call touches no memory.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            ASK_VERSION,
        )
    };
    u32::try_from(version).ok()
}

/// The hard limit on stack size that salto was started under, which no run's stack can pass.
pub fn stack_ceiling() -> Option<ByteSize> {
    let may_raise =
        capabilities(None).is_ok_and(|sets| sets.effective.contains(CapabilitySet::SYS_RESOURCE));
    getrlimit(Resource::Stack)
        .maximum
        .filter(|_| !may_raise)
        .map(ByteSize)
}

/// The size of a page of memory. rustix's version needs `/proc/self`, which a launcher mounts over.
pub(crate) fn page_size() -> u64 {
    // SAFETY: no argument is a pointer.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}
