//! A place to build small programs and run them.

use salto_files::Store;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use salto_languages::{Build, Builder, Error, Options, Request, Role};
use salto_model::{
    Aggregation, ByteSize, Content, End, Group, Program, Source, SourceFile, Suite, Tier,
};
use salto_sandbox::{Blob, Config, Limits, Outcome, Sandbox};
use tempfile::TempDir;

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(20),
    wall: Duration::from_secs(120),
    memory: ByteSize::mib(256),
    output: ByteSize::mib(8),
    disk: ByteSize::mib(16),
    processes: 64,
};

/// Ends the test if a language is not installed, which is a failure in CI.
#[macro_export]
macro_rules! needs {
    ($language:literal) => {
        if !$crate::bench::has($language) {
            return;
        }
    };
}

pub fn has(language: &str) -> bool {
    static INSTALLED: LazyLock<Vec<String>> = LazyLock::new(|| {
        let toolchains = Bench::new().builder().toolchains();
        toolchains
            .into_iter()
            .filter(|toolchain| toolchain.version.is_ok())
            .map(|toolchain| toolchain.id)
            .collect()
    });
    let found = INSTALLED.iter().any(|id| id == language);
    assert!(
        found || std::env::var("CI").as_deref() != Ok("true"),
        "{language} is not installed"
    );
    if !found {
        eprintln!("skipped: {language} is not installed");
    }
    found
}

pub fn file(path: &str, bytes: impl AsRef<[u8]>) -> SourceFile {
    SourceFile {
        path: path.into(),
        content: Content::Bytes(bytes.as_ref().into()),
        executable: false,
    }
}

pub fn program(files: &[(&str, &str)]) -> Program {
    Program::new(
        "attempt",
        Source::Files(files.iter().map(|(path, text)| file(path, text)).collect()),
    )
}

pub fn one(path: &str, bytes: impl AsRef<[u8]>) -> Program {
    Program::new(path, Source::Files(vec![file(path, bytes)]))
}

pub struct Bench {
    pub folder: TempDir,
    pub options: Options,
    pub store: Arc<Store>,
    pub repair: bool,
    pub suite: Suite,
    pub role: Role,
    pub sandbox: Sandbox,
}

impl Bench {
    pub fn new() -> Self {
        let tier = std::env::var("SALTO_TEST_SANDBOX").map_or_else(
            |_| salto_sandbox::best_tier().unwrap().0,
            |name| name.parse().unwrap(),
        );
        Self::in_tier(tier).unwrap()
    }

    pub fn in_tier(tier: Tier) -> Option<Self> {
        let folder = TempDir::new().unwrap();
        let languages = folder.path().join("languages.yaml");
        std::fs::write(&languages, "").unwrap();
        let suite = Suite::new(
            "sum",
            Vec::new(),
            Group::new("", Vec::new(), Aggregation::Sum, None),
        );
        let options = Options {
            languages_file: Some(languages),
            ..Options::default()
        };
        Some(Self {
            store: Arc::new(
                Store::open(Some(&folder.path().join("cache")), ByteSize::mib(4096)).unwrap(),
            ),
            repair: true,
            folder,
            options,
            suite,
            role: Role::Submission,
            sandbox: Sandbox::new(&Config::new(tier)).ok()?,
        })
    }

    pub fn strict(mut self) -> Self {
        self.repair = false;
        self
    }

    pub fn for_tools(mut self) -> Self {
        self.role = Role::Tool;
        self
    }

    pub fn with_table(self, text: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.options.languages_file.as_ref().unwrap(), text).unwrap();
        self
    }

    pub fn including(mut self, language: &str, files: &[(&str, &str)]) -> Self {
        self.suite.includes.insert(
            language.into(),
            files.iter().map(|(path, text)| file(path, text)).collect(),
        );
        self
    }

    /// Writes an executable file of the test's own, and gives its path.
    pub fn install(&self, name: &str, text: &str) -> String {
        use std::os::unix::fs::PermissionsExt;
        let path = self.folder.path().join(name);
        for folder in Path::new(name)
            .ancestors()
            .skip(1)
            .map(|folder| self.folder.path().join(folder))
        {
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::set_permissions(folder, PermissionsExt::from_mode(0o755)).unwrap();
        }
        // Another process writes it: a descriptor open here could leak into a child of another
        // test, and make the file too busy to start.
        let script = r#"rm -f "$1" && printf %s "$2" > "$1" && chmod 755 "$1""#;
        assert!(
            std::process::Command::new("/bin/sh")
                .args(["-c", script, "sh"])
                .arg(&path)
                .arg(text)
                .status()
                .unwrap()
                .success()
        );
        path.to_str().unwrap().to_owned()
    }

    pub fn builder(&self) -> Builder {
        Builder::new(self.store.clone(), self.options.clone()).unwrap()
    }

    pub fn request<'a>(&'a self, program: &'a Program) -> Request<'a> {
        Request {
            program,
            role: self.role,
            suite: &self.suite,
            repair: self.repair,
        }
    }

    pub fn key(&self, program: &Program) -> blake3::Hash {
        self.builder().key(&self.request(program)).unwrap()
    }

    pub fn try_build(&mut self, program: &Program) -> Result<Build, Error> {
        self.builder().build(
            &mut self.sandbox,
            &Request {
                program,
                role: self.role,
                suite: &self.suite,
                repair: self.repair,
            },
        )
    }

    pub fn build(&mut self, program: &Program) -> Build {
        self.try_build(program).unwrap()
    }

    #[track_caller]
    pub fn run(&mut self, build: &Build, input: &str) -> Outcome {
        let Some(executable) = &build.executable else {
            panic!("compile error, after {:?}:\n{}", build.notes, build.log)
        };
        let mut command = executable.command(LIMITS);
        command.stdin = Some(Blob::from_bytes(input.as_bytes()).unwrap());
        self.sandbox.run(&command).unwrap()
    }

    /// Asserts that the program turns `input` into `output`, and gives its notes, one a line.
    #[track_caller]
    pub fn answers(&mut self, program: &Program, input: &str, output: &str) -> String {
        let build = self.build(program);
        let outcome = self.run(&build, input);
        assert_eq!(
            (outcome.end, text(&outcome.stdout).trim_end()),
            (End::Exited(0), output),
            "{:?}\n{}",
            build.notes,
            text(&outcome.stderr)
        );
        build
            .notes
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Asserts that the program adds two numbers, and gives its notes.
    #[track_caller]
    pub fn adds(&mut self, program: &Program) -> String {
        self.answers(program, "3 4\n", "7")
    }

    /// Asserts a compile error, and gives its log.
    #[track_caller]
    pub fn refuses(&mut self, program: &Program) -> String {
        let build = self.build(program);
        assert!(
            build.executable.is_none(),
            "it compiled, after {:?}",
            build.notes
        );
        build.log
    }
}

pub fn text(blob: &Blob) -> String {
    String::from_utf8_lossy(&blob.to_vec().unwrap()).into_owned()
}

#[track_caller]
pub fn mentions(text: impl AsRef<str>, parts: &[&str]) {
    for part in parts {
        assert!(
            text.as_ref().contains(part),
            "`{part}` is not in:\n{}",
            text.as_ref()
        );
    }
}
