//! The store's table of records. Writes are gathered, since a transaction costs more than a run.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use blake3::Hash;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior};

/// How much work a killed command can lose.
const FLUSH_AFTER: Duration = Duration::from_millis(250);
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
const SCHEMA: &str = "
    PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS records (key BLOB NOT NULL UNIQUE, value BLOB NOT NULL);";

pub(super) struct Records(Mutex<State>);

struct State {
    path: PathBuf,
    /// Opened on first use.
    connection: Option<Connection>,
    waiting: HashMap<Hash, Vec<u8>>,
    flushed: Instant,
    trouble: Option<String>,
}

impl Records {
    pub(super) fn new(path: PathBuf) -> Self {
        Self(Mutex::new(State {
            path,
            connection: None,
            waiting: HashMap::new(),
            flushed: Instant::now(),
            trouble: None,
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(&self, key: Hash) -> Option<Vec<u8>> {
        let mut state = self.state();
        state.waiting.get(&key).cloned().or_else(|| {
            state.with(|db| {
                db.prepare_cached("SELECT value FROM records WHERE key = ?")?
                    .query_row([key.as_bytes()], |row| row.get(0))
                    .optional()
            })?
        })
    }

    pub(super) fn put(&self, key: Hash, value: Vec<u8>) {
        let mut state = self.state();
        state.waiting.insert(key, value);
        if state.flushed.elapsed() > FLUSH_AFTER {
            state.flush();
        }
    }

    pub(super) fn flush(&self) {
        self.state().flush();
    }

    pub(super) fn trouble(&self) -> Option<String> {
        self.state().trouble.clone()
    }

    /// Drops the older half of the records if the database is larger than `most` bytes.
    pub(super) fn halve_if_past(&self, most: u64) {
        let mut state = self.state();
        if fs::metadata(&state.path).is_ok_and(|meta| meta.len() > most) {
            state.with(|db| {
                db.execute("DELETE FROM records WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM records)", [])?;
                db.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;
                db.pragma(None, "wal_checkpoint", "TRUNCATE", |_| Ok(()))
            });
        }
    }
}

impl State {
    fn flush(&mut self) {
        let waiting = std::mem::take(&mut self.waiting);
        if !waiting.is_empty() {
            self.with(|db| {
                let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
                let mut insert =
                    transaction.prepare_cached("INSERT OR REPLACE INTO records VALUES (?, ?)")?;
                for (key, value) in &waiting {
                    insert.execute((key.as_bytes(), value))?;
                }
                drop(insert);
                transaction.commit()
            });
        }
        self.flushed = Instant::now();
    }

    /// Does `work` on the database. A failure is noted, and a damaged database is deleted.
    fn with<T>(&mut self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Option<T> {
        let result = match &mut self.connection {
            Some(connection) => work(connection),
            None => {
                open(&self.path).and_then(|connection| work(self.connection.insert(connection)))
            }
        };
        let error = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        if matches!(
            error.sqlite_error_code(),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
        ) {
            self.connection = None;
            for extension in ["sqlite", "sqlite-wal", "sqlite-shm"] {
                let _ = fs::remove_file(self.path.with_extension(extension));
            }
        } else {
            self.trouble = Some(format!("{}: {error}", self.path.display()));
        }
        None
    }
}

fn open(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // A checkpoint waits for the disk, which takes longer than a whole small command.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 256; PRAGMA journal_size_limit = 0;")?;
    // Switching to WAL does not wait for another command that is doing the same.
    let started = Instant::now();
    while !connection.table_exists(None, "records")? {
        match connection.execute_batch(SCHEMA) {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && started.elapsed() < BUSY_TIMEOUT =>
            {
                std::thread::sleep(Duration::from_millis(10));
            }
            other => other?,
        }
    }
    Ok(connection)
}
