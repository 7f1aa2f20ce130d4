//! The bundled packages, which are unpacked into the store and then loaded like any other.

use std::path::{Path, PathBuf};
use std::{fs, io};

use salto_files::Store;
use salto_judge::Error;
use salto_model::{Drawing, Problem, Source, Tile};
use salto_solver::route::{self, Route};

/// The folder of the bundled package called `name`, if there is one.
pub fn unpack(name: &str, store: &Store) -> Result<Option<PathBuf>, Error> {
    let Some(files) = salto_testdata::files(name) else {
        return Ok(None);
    };
    let folder = store.dir().join("bundled");
    let entry = folder.join(format!("{name}-{}", salto_testdata::FINGERPRINT));
    let root = entry.join(name);
    // Its path is in reports, so someone may have edited or deleted a file there.
    let is_whole = || {
        files
            .iter()
            .all(|(path, bytes)| fs::read(root.join(path)).is_ok_and(|stored| stored == *bytes))
    };
    let write = || {
        fs::create_dir_all(&folder)?;
        let staging = tempfile::tempdir_in(&folder)?;
        for (path, bytes) in &files {
            let path = staging.path().join("new").join(name).join(path);
            fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
            fs::write(path, bytes)?;
        }
        if entry.exists() && !is_whole() {
            fs::rename(&entry, staging.path().join("old"))?;
        }
        // Another command may have got there first.
        fs::rename(staging.path().join("new"), &entry).or_else(|error| {
            if is_whole() {
                io::Result::Ok(())
            } else {
                Err(error)
            }
        })
    };
    if !is_whole() {
        write().map_err(|cause| salto_files::store::Error::Store {
            path: folder.clone(),
            cause,
        })?;
    }
    store.keep(&entry);
    Ok(Some(root))
}

/// What to tell someone who asked for `name`, which is neither a path nor a bundled problem.
pub fn advice(name: &str) -> String {
    let similarity =
        |known: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), known);
    match salto_testdata::names()
        .max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
        .filter(|known| similarity(known) >= 0.5)
    {
        Some(known) => format!("did you mean `{known}`?"),
        None => format!(
            "the bundled problems are {}",
            salto_testdata::names().collect::<Vec<_>>().join(", ")
        ),
    }
}

/// The bundled problem that `problem` is, or is a copy of: the one whose solver is its reference.
pub fn name_of(problem: &Problem) -> Option<&str> {
    let Source::Builtin(name) = &problem.reference.as_ref()?.source else {
        return None;
    };
    name.strip_suffix("-solver")
}

/// Each case in `input` with the solver's route, if `problem` is a bundled one.
pub fn draw(problem: &Problem, input: &[u8]) -> Option<Result<Vec<Drawing>, salto_solver::Error>> {
    let drawing = |Route { tiles, stops, unit }| {
        let tile = |cell| match tiles[cell] {
            route::Tile::Free => Tile::Free,
            route::Tile::Blocked => Tile::Blocked,
            route::Tile::Whirlpool => Tile::Whirlpool,
            route::Tile::Start => Tile::Start,
            route::Tile::Goal => Tile::Goal,
        };
        let all: Vec<_> = tiles.cells().map(tile).collect();
        Drawing {
            tiles: all.chunks(tiles.columns()).map(<[Tile]>::to_vec).collect(),
            route: stops
                .iter()
                .map(|cells| cells.iter().map(|cell| [cell.row, cell.column]).collect())
                .collect(),
            unit,
        }
    };
    Some(
        salto_solver::routes(name_of(problem)?, input)
            .map(|routes| routes.into_iter().map(drawing).collect()),
    )
}
