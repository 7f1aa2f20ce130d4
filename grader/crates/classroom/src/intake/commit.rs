//! The time of a clone's last commit.
//!
//! A repository's settings can make git start programs, so git never sees them. It gets an empty
//! repository of salto's, and only the student's objects.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use jiff::Timestamp;
use walkdir::WalkDir;

/// The most that is read of a list of references, and of a commit.
const LONGEST: u64 = 1 << 20;

/// When the commit that is checked out in the `.git` folder `repository` was made. `None` if that
/// cannot be read, or git is not installed.
pub(super) fn last_commit_time(repository: &Path, scratch: &Path) -> Option<Timestamp> {
    let (commit, objects) = (head(repository)?, repository.join("objects"));
    // A link leads out of the upload, and a pipe would make git wait for ever.
    let mut entries = WalkDir::new(&objects).follow_root_links(false).into_iter();
    let is_plain = entries.all(|entry| {
        entry.is_ok_and(|entry| {
            let kind = entry.file_type();
            (kind.is_dir() || kind.is_file()) && entry.file_name() != "alternates"
        })
    });
    let empty = tempfile::tempdir_in(scratch).ok().filter(|_| is_plain)?;
    fs::create_dir(empty.path().join("refs")).ok()?;
    fs::write(empty.path().join("HEAD"), "ref: refs/heads/none\n").ok()?;
    let mut git = Command::new("git")
        .args(["cat-file", "commit", &commit])
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("GIT_DIR", empty.path())
        .env("GIT_OBJECT_DIRECTORY", objects)
        .env("GIT_ALLOC_LIMIT", "64m")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let text = git.stdout.take().and_then(start_of);
    let _ = (git.kill(), git.wait());
    let text = text?;
    let mut header = text.lines().take_while(|line| !line.is_empty());
    let committer = header.find(|line| line.starts_with("committer "))?;
    Timestamp::from_second(committer.rsplit(' ').nth(1)?.parse().ok()?).ok()
}

/// The hash that `HEAD` stands for.
fn head(repository: &Path) -> Option<String> {
    let read = |name: &str| {
        let path = repository.join(name);
        let is_file = path.symlink_metadata().ok()?.is_file() && !name.contains("..");
        start_of(is_file.then(|| File::open(path))?.ok()?)
    };
    let head = read("HEAD")?;
    let hash = match head.trim().strip_prefix("ref: refs/") {
        None => head.clone(),
        Some(branch) => read(&format!("refs/{branch}")).or_else(|| {
            let (packed, end) = (read("packed-refs")?, format!(" refs/{branch}"));
            let hash = packed.lines().find_map(|line| line.strip_suffix(&end))?;
            Some(hash.to_owned())
        })?,
    };
    let hash = hash.trim();
    (hash.len() == 40 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| hash.into())
}

fn start_of(reader: impl Read) -> Option<String> {
    let mut bytes = Vec::new();
    reader.take(LONGEST).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
