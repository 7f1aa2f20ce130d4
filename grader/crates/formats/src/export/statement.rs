//! The statement in each of its languages, converted where the format needs it.

use std::path::Path;

use salto_files::ReadText;
use salto_model::Content;

use super::{Export, latex};
use crate::bundle::FileKind;
use crate::error::{At, Result};
use crate::formats::icpc::Constants;
use crate::sources::has_extension;
use crate::yaml::Node;

/// Returns the languages that the statement is in.
pub(super) fn add(export: &mut Export, old: &Node) -> Result<Vec<String>> {
    let (problem, folder) = (
        export.problem,
        Path::new(if export.is_legacy() {
            "problem_statement"
        } else {
            "statement"
        }),
    );
    let constants = old
        .get("constants")
        .map_or(Ok(Constants::default()), Constants::read)?;
    let mut files = Vec::new();
    match &problem.statement {
        Some(path) if export.source.is_icpc() => {
            files.extend(
                export
                    .source
                    .files(path.parent().unwrap_or(path))?
                    .into_iter()
                    .map(|file| (file.path, file.content)),
            );
        }
        Some(path) if has_extension(path, &["tex", "pdf"]) => {
            export.note(format!(
                "the statement is copied as it is, and may need adapting from {}'s markup",
                problem.format
            ));
            files.push((
                Path::new("problem.en.x").with_extension(path.extension().unwrap_or_default()),
                Content::File(path.clone()),
            ));
        }
        _ => {
            export.note("there is no statement, so the package gets an empty one");
            files.push(("problem.en.md".into(), "".into()));
        }
    }
    let mut languages = Vec::new();
    for (path, content) in &files {
        let name = path.to_string_lossy();
        let (language, kind) = match name.split('.').collect::<Vec<_>>()[..] {
            ["problem", kind @ ("tex" | "md" | "pdf")] => ("en", kind),
            ["problem", language, kind @ ("tex" | "md" | "pdf")] => (language, kind),
            _ => {
                export
                    .bundle
                    .add(folder.join(path), content.clone(), FileKind::Plain);
                continue;
            }
        };
        if !languages.iter().any(|known| known == language) {
            languages.push(language.to_owned());
        }
        if kind != "md" || !export.is_legacy() {
            export.bundle.add(
                folder.join(format!("problem.{language}.{kind}")),
                content.clone(),
                FileKind::Plain,
            );
        } else if !files
            .iter()
            .any(|(other, _)| *other == path.with_extension("tex"))
        {
            let markdown =
                constants.fill_text(&String::from_utf8_lossy(&content.read_text().at(path)?));
            let title = old
                .get("name")
                .and_then(|names| names.get(language)?.text().ok())
                .unwrap_or(&problem.title);
            export.bundle.add_text(
                folder.join(format!("problem.{language}.tex")),
                &latex::from_markdown(title, &markdown),
            );
        }
    }
    Ok(languages)
}
