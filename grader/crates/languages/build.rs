//! Fingerprints this crate's sources, so that a stored build never outlives the code that made it,
//! and turns the language table into JSON, which every start of salto then reads faster.

use std::hash::{DefaultHasher, Hash, Hasher};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut hasher = DefaultHasher::new();
    for entry in walkdir::WalkDir::new("src").sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            std::fs::read(entry.path())?.hash(&mut hasher);
        }
    }
    std::fs::read("Cargo.toml")?.hash(&mut hasher);
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=Cargo.toml");
    println!(
        "cargo::rustc-env=SALTO_LANGUAGES_REVISION={:x}",
        hasher.finish()
    );

    let table: serde_json::Value =
        serde_saphyr::from_str(&std::fs::read_to_string("src/languages.yaml")?)?;
    std::fs::write(
        std::env::var("OUT_DIR")? + "/languages.json",
        table.to_string(),
    )?;
    Ok(())
}
