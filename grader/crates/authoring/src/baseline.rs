//! A small file with the hashes of a problem's data. It guards the generators and the reference
//! against accidental change where the data itself is too large to commit.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use salto_files::ReadText;
use salto_model::{Change, Content, Generation, HASHES_FILE, Problem};
use sha2::{Digest, Sha256};

use crate::Error;

/// The hash of each input and answer.
pub(crate) struct Baseline {
    root: PathBuf,
    /// By path within `root`.
    hashes: BTreeMap<PathBuf, String>,
}

impl Baseline {
    /// The baseline of the problem at `root`, if it has one.
    pub fn read(root: &Path) -> Result<Option<Self>, Error> {
        let path = root.join(HASHES_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let text = Content::File(path.clone())
            .read_text()
            .map_err(Error::at(&path))?;
        let mut hashes = BTreeMap::new();
        for (line, text) in (1..).zip(String::from_utf8_lossy(&text).lines()) {
            let is_hash =
                |hash: &str| hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
            match text.split_once(' ') {
                Some((hash, name)) if is_hash(hash) => {
                    hashes.insert(
                        name.trim_start_matches([' ', '*']).into(),
                        hash.to_ascii_lowercase(),
                    );
                }
                _ if text.trim().is_empty() => {}
                _ => return Err(Error::BadBaseline { path, line }),
            }
        }
        Ok(Some(Self {
            root: root.to_owned(),
            hashes,
        }))
    }

    /// Whether `content` has the hash that is recorded for the file at `path`, if one is.
    pub fn matches(&self, path: &Path, content: &Content) -> Result<Option<bool>, Error> {
        let recorded = path
            .strip_prefix(&self.root)
            .ok()
            .and_then(|within| self.hashes.get(within));
        recorded
            .map(|recorded| Ok(*recorded == sha256(content)?))
            .transpose()
    }
}

/// If `problem` has a baseline, marks the new answers of `generation` that contradict it. If it has
/// one or `create` is set, adds the updated file to what `generation` writes.
pub fn update_baseline(
    problem: &Problem,
    generation: &mut Generation,
    create: bool,
) -> Result<(), Error> {
    let old = Baseline::read(&problem.root)?;
    if old.is_none() && !create {
        return Ok(());
    }
    let stored = problem
        .suite
        .cases
        .iter()
        .flat_map(|case| [&case.input, &case.answer]);
    let mut files: BTreeMap<_, _> = stored
        .filter(|content| content.exists())
        .filter_map(|content| Some((content.path()?.to_owned(), content.clone())))
        .collect();
    files.retain(|path, _| !generation.removed.contains(path));
    let stored_inputs: BTreeMap<_, _> = problem
        .suite
        .cases
        .iter()
        .map(|case| (&case.name, &case.input))
        .collect();
    for case in &mut generation.cases {
        files.extend(case.files.iter().cloned());
        let (Some(old), Change::New, Some((answer_path, answer))) =
            (&old, &case.change, case.files.last())
        else {
            continue;
        };
        let input_path = match &case.files[..] {
            [(path, _), _] => Some(path.as_path()),
            _ => stored_inputs.get(&case.name).and_then(|input| input.path()),
        };
        if let Some((path, input)) = input_path.and_then(|path| files.get_key_value(path))
            && old.matches(path, input)? == Some(true)
            && old.matches(answer_path, answer)? == Some(false)
        {
            case.change = Change::AnswerChanged;
        }
    }
    let mut hashes = BTreeMap::new();
    for (path, content) in &files {
        if let Ok(within) = path.strip_prefix(&problem.root) {
            hashes.insert(within.to_owned(), sha256(content)?);
        }
    }
    if old.is_none_or(|old| old.hashes != hashes) {
        let lines = hashes
            .iter()
            .map(|(path, hash)| format!("{hash}  {}\n", path.display()));
        generation.other_files.push((
            HASHES_FILE.into(),
            lines.collect::<String>().as_str().into(),
        ));
    }
    Ok(())
}

/// The hash of the text in `content`, however its lines end.
fn sha256(content: &Content) -> Result<String, Error> {
    let hash = || {
        let (mut text, mut hasher, mut buffer) =
            (content.open_text()?, Sha256::new(), vec![0; 64 << 10]);
        loop {
            match text.read(&mut buffer)? {
                0 => return io::Result::Ok(hasher.finalize()),
                length => hasher.update(&buffer[..length]),
            }
        }
    };
    Ok(hash()
        .map_err(Error::reading(content))?
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect())
}
