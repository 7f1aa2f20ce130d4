//! A scratch folder to run salto in, and what came of a run.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// Prints the sum of two numbers.
pub const SUM_C: &str = "#include <stdio.h>\nint main(void) { long a, b; if (scanf(\"%ld %ld\", &a, &b) != 2) return 1; printf(\"%ld\\n\", a + b); }\n";
/// The same, needing no compiler.
pub const SUM_SH: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";

/// Whether `tool` is installed. A test that lacks its tool skips, but not in CI.
pub fn have(tool: &str) -> bool {
    let found = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(tool).is_file());
    assert!(
        found || !std::env::var("CI").is_ok_and(|ci| ci == "true"),
        "CI needs {tool}"
    );
    if !found {
        eprintln!("skipped: {tool} is not installed");
    }
    found
}

/// An empty current folder, and a store.
pub struct Workspace {
    folder: TempDir,
    store: PathBuf,
}

impl Workspace {
    /// With a store of its own, which starts empty.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            store: folder.path().join(".store"),
            folder,
        }
    }

    /// Compiled programs and facts about toolchains are shared with other such tests, and with later
    /// test runs. Verdicts never are, so every case is really run and checked.
    pub fn sharing_builds() -> Self {
        let workspace = Self::new();
        let own = workspace.store.join("store-1");
        fs::create_dir_all(&own).unwrap();
        for part in ["builds", "toolchains"] {
            let shared = Path::new(env!("CARGO_TARGET_TMPDIR")).join(part);
            fs::create_dir_all(&shared).unwrap();
            symlink(shared, own.join(part)).unwrap();
        }
        workspace
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file and its folders. One that starts with `#!` is made executable.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &content).unwrap();
        if content.as_ref().starts_with(b"#!") {
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `NAME.in` and `NAME.ans` for each name, input and answer.
    pub fn cases(&self, folder: &str, cases: &[(&str, &str, &str)]) -> &Self {
        for (name, input, answer) in cases {
            self.write(format!("{folder}/{name}.in"), input)
                .write(format!("{folder}/{name}.ans"), answer);
        }
        self
    }

    /// Writes the plain folder `sum`: a sample and three secret cases of adding two numbers.
    pub fn sum(&self) -> &Self {
        self.cases(
            "sum",
            &[
                ("sample", "1 2\n", "3\n"),
                ("t1", "10 20\n", "30\n"),
                ("t2", "-4711 5\n", "-4706\n"),
                ("t3", "0 0\n", "0\n"),
            ],
        )
    }

    /// salto with `args`, not yet started.
    pub fn command(&self, args: &[&str]) -> Command {
        self.prepare(env!("CARGO_BIN_EXE_salto"), args)
    }

    /// Runs a shell script in which `salto` is the binary under test.
    pub fn shell(&self, script: &str) -> Run {
        let script = format!("salto() {{ \"$0\" \"$@\"; }}\n{script}");
        self.prepare("sh", &["-ec", &script, env!("CARGO_BIN_EXE_salto")])
            .output()
            .unwrap()
            .into()
    }

    fn prepare(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(self.folder.path())
            .env("SALTO_CACHE_DIR", &self.store);
        command
            .env("XDG_CONFIG_HOME", self.path(".config"))
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR");
        command
    }

    /// Runs salto to its end.
    pub fn salto(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// The results of `salto judge --json ARGS…`. If the fast path had a part in them, they are
    /// held to those of fresh processes.
    pub fn judge_both_ways(&self, args: &[&str]) -> Vec<Value> {
        let judge = |more: &[&str]| {
            let run = self.salto(&[&["judge", "--json"], args, more].concat());
            run.json()["results"]
                .as_array()
                .cloned()
                .unwrap_or_default()
        };
        let cases = |results: &[Value], key: &str| -> Vec<Value> {
            let cases = results.iter().flat_map(|result| result["cases"].as_array());
            cases.flatten().map(|case| case[key].clone()).collect()
        };
        let results = judge(&[]);
        let has_own_table = args.contains(&"--languages") || self.path(".config").exists();
        if cases(&results, "warm").contains(&true.into())
            && !has_own_table
            && !args.contains(&"--queue")
        {
            let table = "languages: {python3: {fast_path: false}, java: {fast_path: false}}";
            self.write(".fresh.yaml", table);
            let fresh = judge(&["--languages", ".fresh.yaml"]);
            assert!(!cases(&fresh, "warm").contains(&true.into()));
            assert_eq!(
                cases(&results, "verdict"),
                cases(&fresh, "verdict"),
                "{args:?}"
            );
        }
        results
    }

    /// The first result of `salto judge --json ARGS…`. Every program judged this way is also held
    /// to the promise that repairs never lower a score.
    pub fn judge(&self, args: &[&str]) -> Value {
        let result = self
            .judge_both_ways(args)
            .into_iter()
            .next()
            .unwrap_or_default();
        let lost_points = result["score"].is_number() && result["score"] != result["max_score"];
        if lost_points
            && !args
                .iter()
                .any(|arg| ["--strict", "--no-cache", "--queue"].contains(arg))
        {
            let strict = self.judge(&[args, &["--strict"]].concat());
            assert!(
                strict["score"].as_f64() <= result["score"].as_f64(),
                "{strict}\n{result}"
            );
        }
        result
    }
}

/// A finished salto.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("salto prints UTF-8");
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that it printed `text`, on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }
}

#[test]
fn workspaces_share_builds_and_never_verdicts() {
    if !have("gcc") {
        return;
    }
    // The output names the build's file, and differs from run to run.
    let source = "#include <stdio.h>\n#include <sys/stat.h>\n#include <time.h>\n\
        int main(int count, char **words) { struct stat own; struct timespec now;\n\
        stat(words[0], &own); clock_gettime(CLOCK_REALTIME, &now);\n\
        printf(\"%ld.%ld\\n%ld\\n\", own.st_ctim.tv_sec, own.st_ctim.tv_nsec, now.tv_nsec); }\n";
    let [first, second] = [(); 2].map(|()| {
        let workspace = Workspace::sharing_builds();
        workspace.sum().write("main.c", source);
        workspace.judge(&["sum", "main.c"])["cases"][0]["revealed"]["actual"]["lines"].take()
    });
    assert_eq!(first[0], second[0]);
    assert_ne!(first[1], second[1]);
}
