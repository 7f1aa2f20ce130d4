//! Lists the files of every package in this folder for `include_bytes!`, and hashes them.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo then watches the whole folder, so new and deleted files count too.
    println!("cargo::rerun-if-changed=.");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut hasher = blake3::Hasher::new();
    let mut table = String::from("&[\n");
    for package in WalkDir::new(&root)
        .min_depth(1)
        .max_depth(1)
        .sort_by_file_name()
    {
        let package = package?;
        if package.path().join("problem.yaml").is_file() {
            let name = package.file_name().to_string_lossy();
            writeln!(table, "({name:?}, &[")?;
            for file in files(package.path())? {
                let bytes = fs::read(package.path().join(&file))?;
                hasher.update(format!("{name}/{file} {}\n", bytes.len()).as_bytes());
                hasher.update(&bytes);
                let path = format!("/{name}/{file}");
                writeln!(
                    table,
                    "({file:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),"
                )?;
            }
            table.push_str("]),\n");
        }
    }
    table.push(']');
    fs::write(Path::new(&env::var("OUT_DIR")?).join("packages.rs"), table)?;
    println!(
        "cargo::rustc-env=SALTO_TESTDATA_FINGERPRINT={}",
        &hasher.finalize().to_hex()[..32]
    );
    Ok(())
}

/// The files of a package, sorted, without what editors and Python leave behind.
fn files(package: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let is_junk =
        |name: &str| name.starts_with('.') || name.ends_with('~') || name == "__pycache__";
    let walk = WalkDir::new(package)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_junk(&entry.file_name().to_string_lossy())) {
        let entry = entry?;
        if entry.path().is_file() {
            files.push(
                entry
                    .path()
                    .strip_prefix(package)?
                    .to_string_lossy()
                    .into_owned(),
            );
        }
    }
    Ok(files)
}
