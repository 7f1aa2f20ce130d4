//! File names for students and problems.

use std::collections::HashMap;

/// Gives out file names that are safe in a path, a link and a shell, and that differ from each
/// other in more than case.
pub struct Slugs {
    /// Each name that is taken, in lower case, with the last number that was put after it.
    taken: HashMap<String, usize>,
}

impl Default for Slugs {
    fn default() -> Self {
        // The report keeps a file of this name beside the students' folders of sources.
        let taken = [("info.csv".to_owned(), 1)].into();
        Self { taken }
    }
}

impl Slugs {
    /// A new name, made of `name` and `id`.
    pub fn of(&mut self, name: &str, id: &str) -> String {
        let mut parts = vec![clean(name), clean(id)];
        parts.dedup();
        parts.retain(|part| !part.is_empty());
        let base = match parts.is_empty() {
            true => "student".to_owned(),
            false => parts.join("_"),
        };
        let mut slug = base.clone();
        while self.taken.contains_key(&slug.to_lowercase()) {
            let copies = self.taken.entry(base.to_lowercase()).or_insert(1);
            *copies += 1;
            slug = format!("{base}-{copies}");
        }
        self.taken.insert(slug.to_lowercase(), 1);
        slug
    }
}

fn clean(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let text = words.join("-").replace("..", "-");
    let start = &text[..text.floor_char_boundary(80)];
    start.trim_matches(['.', '-']).to_owned()
}
