//! The servers that spare a Python or Java program its runtime's start-up, and Java its compiler's.
//!
//! The sandbox crate has the protocol. A server's own duty is that nothing in its memory passes from
//! one request to the next: Python's forks, and Java's takes only programs that reach nothing lasting.

mod screening;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use salto_sandbox::{Command, Purpose, Server};
use serde::{Deserialize, Serialize};

pub(crate) use self::screening::python_inspects_classes;
use self::screening::{java_may_hash_lasting_objects, python_may_hash_addresses};
use crate::Syntax;
use crate::compile::{OUT, Runner, Step};
use crate::file::{File, Origin};
use crate::stored::{self, Record};
use crate::unit_tests::{PYTHON_DRIVER, SOURCES};
use crate::working_copy::{Repairs, WorkingCopy};

const PYTHON_START: &str = ".salto/start.py";
const PYTHON_SERVER: &str = ".salto/resident.py";
const PYTHON_FORKING: &str = include_str!("forking.py");
const JAVA_SOURCES: [(&str, &str); 4] = [
    ("Cases.java", include_str!("Cases.java")),
    ("Channel.java", include_str!("Channel.java")),
    ("Classes.java", include_str!("Classes.java")),
    ("Javac.java", include_str!("Javac.java")),
];
const LOCK_TRIES: u32 = 1000;
const LOCK_PAUSE: Duration = Duration::from_millis(20);
/// With these, an identity hash is a counter, and reflection takes none. An exception keeps its
/// message however often earlier cases threw it.
const JAVA_OPTIONS: [&str; 4] = [
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=3",
    "-Djdk.reflect.useNativeAccessorOnly=true",
];

/// A runtime that has a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum Runtime {
    Python,
    Java,
    /// Python with a test framework. Its server takes one submission after another.
    PythonTests,
}

impl Runtime {
    /// The runtime whose server may run the program of `copy`.
    pub fn of(copy: &WorkingCopy) -> Option<Self> {
        let files = &copy.files;
        match copy.language.syntax {
            _ if !allows_servers(copy) => None,
            Syntax::Python
                if python_inspects_classes(files) || python_may_hash_addresses(files) =>
            {
                None
            }
            Syntax::Python => Some(Self::Python),
            Syntax::Java if !java_may_hash_lasting_objects(files) => Some(Self::Java),
            _ => None,
        }
    }

    /// For fewer cases than this, a server is not worth starting.
    pub fn fewest_cases(self) -> usize {
        match self {
            Self::PythonTests => 1,
            Self::Python => 3,
            Self::Java => 8,
        }
    }
}

/// A copy that is built as under `--strict` has no server.
fn allows_servers(copy: &WorkingCopy) -> bool {
    // The server would import such a file.
    let lies_by_server =
        |file: &File| file.origin == Origin::Program && file.path.starts_with(".salto/");
    copy.language.fast_path
        && copy.repairs == Repairs::All
        && !copy.files.iter().any(lies_by_server)
}

/// The file of the Python server, for the build of `copy`.
pub(crate) fn python_file(copy: &WorkingCopy) -> Option<File> {
    Runtime::of(copy).filter(|runtime| *runtime == Runtime::Python)?;
    let start = copy.language.files.get(PYTHON_START)?;
    let start = start.strip_suffix("exec(start())\n")?;
    let text = [start, PYTHON_FORKING, include_str!("program.py")].concat();
    Some(File::generated(PYTHON_SERVER, text))
}

/// The server for a `command` that begins `python3 OPTIONS start.py MAIN`.
pub(crate) fn python(command: &Command, build: &str) -> Option<Server> {
    let build = Path::new(build);
    let start = build.join(PYTHON_START).into_os_string();
    let place = command.argv.iter().position(|word| *word == start)?;
    let mut argv = command.argv.get(..place + 2)?.to_vec();
    argv[place] = build.join(PYTHON_SERVER).into();
    // A library on `PYTHONPATH` could stand in for one of the modules that the server imports.
    let has_libraries = command.env.iter().any(|(name, _)| name == "PYTHONPATH");
    (!has_libraries).then_some(Server {
        purpose: Purpose::Running,
        replaces: argv.len(),
        argv,
        readable: Vec::new(),
    })
}

/// The server for a `command` that begins `python3 driver.py FRAMEWORK`. What differs between
/// submissions is taken out of the command's environment and readable paths, so that they can share it.
pub(crate) fn python_tests(command: &mut Command, build: &str) -> Option<Server> {
    let [python, _, framework, ..] = &command.argv[..] else {
        return None;
    };
    let driver = PYTHON_DRIVER.strip_suffix("main()\n")?;
    let text = [driver, PYTHON_FORKING, include_str!("unit_tests.py")].concat();
    let argv = vec![python.clone(), "-c".into(), text.into(), framework.clone()];
    let place = command.env.iter().position(|(name, _)| name == SOURCES)?;
    let (_, sources) = command.env.remove(place);
    command.argv.insert(1, sources);
    command.readable.retain(|path| path != Path::new(build));
    Some(Server {
        purpose: Purpose::Testing,
        argv,
        readable: Vec::new(),
        replaces: 1,
    })
}

/// The server for a `command` that begins `java OPTIONS -cp BUILD CLASS`.
pub(crate) fn java(
    command: &Command,
    build: &str,
    has_driver: bool,
    servers: impl FnOnce() -> Option<PathBuf>,
) -> Option<Server> {
    let place = command.argv.iter().position(|word| word == "-cp")?;
    let [class_path, class, ..] = &command.argv[place + 1..] else {
        return None;
    };
    let servers = (class_path == build).then(servers)??;
    let mut argv = command.argv[..place].to_vec();
    argv.extend(JAVA_OPTIONS.map(OsString::from));
    argv.extend(["-cp".into(), servers.clone().into(), "salto.Cases".into()]);
    argv.extend([build.into(), class.clone(), has_driver.to_string().into()]);
    Some(Server {
        purpose: Purpose::Running,
        argv,
        readable: vec![servers],
        replaces: place + 3,
    })
}

/// Whether compiling `copy` runs no code but the compiler's, and changes nothing in its JVM.
pub(crate) fn may_share_compiler(copy: &WorkingCopy) -> bool {
    let is_plain = |flag: &String| {
        !["-J", "-proc", "--proc", "-Xplugin", "@"]
            .iter()
            .any(|start| flag.starts_with(start))
    };
    copy.language.syntax == Syntax::Java
        && allows_servers(copy)
        && copy.flags.iter().all(is_plain)
        && copy
            .files
            .iter()
            .all(|file| !file.path.contains("META-INF"))
}

/// The server for a `javac` command, from which the options of its JVM are taken out.
pub(crate) fn javac(command: &mut Command, java: &Path, servers: PathBuf) -> Server {
    let mut argv = vec![OsString::from(java), "-Xms96m".into()];
    command.argv.retain(|word| {
        let option = word.to_str().and_then(|word| word.strip_prefix("-J"));
        argv.extend(option.map(OsString::from));
        option.is_none()
    });
    // The server's own class path would be the default. A later `-cp` overrides this one.
    command.argv.splice(1..1, ["-cp".into(), ".".into()]);
    argv.extend(["-cp".into(), servers.clone().into(), "salto.Javac".into()]);
    Server {
        purpose: Purpose::Compiling,
        argv,
        readable: vec![servers],
        replaces: 1,
    }
}

/// The folder of the Java servers' classes, which are compiled once per JDK.
pub(crate) fn java_servers(runner: &mut Runner) -> Option<PathBuf> {
    let (store, key) = (runner.store, stored::key("java servers", runner.tools));
    let usable = |(record, folder): (Record, PathBuf)| record.log.is_empty().then_some(folder);
    if let Some(found) = stored::load(store, key) {
        return usable(found);
    }
    // The store's blocking locks are shared among keys, and the caller may hold one.
    let mut tries = (0..LOCK_TRIES).inspect(|count| sleep(LOCK_PAUSE * (*count).min(1)));
    let _lock = tries.find_map(|_| store.try_lock_from_use(key, 1))?;
    if let Some(found) = stored::load(store, key) {
        return usable(found);
    }
    let javac = runner.tools.get("javac")?.path.to_str()?;
    let options = [
        javac,
        "-J-XX:TieredStopAtLevel=1",
        "-J-XX:+UseSerialGC",
        "-J-XX:-UsePerfData",
        "-XDstringConcat=inline",
        "-d",
        OUT,
    ];
    let names = JAVA_SOURCES.map(|(name, _)| name);
    let step = Step {
        argv: options.into_iter().chain(names).map(String::from).collect(),
        files: &JAVA_SOURCES.map(|(name, text)| File::generated(name, text)),
        keep: OUT,
        also_readable: None,
    };
    let attempt = runner.run_with_usual_limits(step).ok()?;
    // A failure is stored too, so that such a JDK is not asked again.
    let record = Record {
        log: if attempt.succeeded { "" } else { "failed" }.into(),
        ..Record::default()
    };
    let folder = stored::save(store, key, &record, &attempt.files).ok()?;
    usable((record, folder))
}
