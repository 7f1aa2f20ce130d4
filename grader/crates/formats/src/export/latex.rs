//! A Markdown statement as LaTeX, the only text that the legacy format takes.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub(super) fn from_markdown(title: &str, markdown: &str) -> String {
    let mut latex = format!("\\problemname{{{}}}\n\n", escape(title));
    // What closes each open element.
    let mut closers = Vec::new();
    let (mut verbatim, mut first_cell) = (false, true);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH) {
        match event {
            Event::Start(tag) => {
                verbatim = matches!(tag, Tag::CodeBlock(_));
                let (opener, closer): (String, &str) = match tag {
                    Tag::Paragraph => (String::new(), "\n\n"),
                    Tag::Heading {
                        level: HeadingLevel::H1 | HeadingLevel::H2,
                        ..
                    } => ("\\section*{".into(), "}\n\n"),
                    Tag::Heading { .. } => ("\\subsection*{".into(), "}\n\n"),
                    Tag::BlockQuote(_) => ("\\begin{quote}\n".into(), "\\end{quote}\n\n"),
                    Tag::CodeBlock(_) => ("\\begin{verbatim}\n".into(), "\\end{verbatim}\n\n"),
                    Tag::List(None) => ("\\begin{itemize}\n".into(), "\\end{itemize}\n\n"),
                    Tag::List(Some(_)) => ("\\begin{enumerate}\n".into(), "\\end{enumerate}\n\n"),
                    Tag::Item => ("\\item{} ".into(), "\n"),
                    Tag::Emphasis => ("\\emph{".into(), "}"),
                    Tag::Strong => ("\\textbf{".into(), "}"),
                    Tag::Image { dest_url, .. } => (
                        format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}\n\n"),
                        "",
                    ),
                    // The last column wraps, since that is where a table of groups keeps its prose.
                    Tag::Table(columns) => {
                        let narrow = "l|".repeat(columns.len().saturating_sub(1));
                        (
                            format!(
                                "\\begin{{tabular}}{{|{narrow}p{{0.5\\textwidth}}|}}\n\\hline\n"
                            ),
                            "\\end{tabular}\n\n",
                        )
                    }
                    Tag::TableHead | Tag::TableRow => {
                        first_cell = true;
                        (String::new(), " \\\\ \\hline\n")
                    }
                    Tag::TableCell if !std::mem::take(&mut first_cell) => (" & ".into(), ""),
                    _ => (String::new(), ""),
                };
                latex += &opener;
                closers.push(closer);
            }
            Event::End(tag) => {
                verbatim &= tag != TagEnd::CodeBlock;
                latex += closers.pop().unwrap_or_default();
            }
            Event::Text(text) if verbatim => latex += &text,
            Event::Text(text) => latex += &escape(&text),
            Event::Code(text) => latex += &format!("\\texttt{{{}}}", escape(&text)),
            Event::InlineMath(text) => latex += &format!("${text}$"),
            Event::DisplayMath(text) => latex += &format!("\\[{text}\\]"),
            Event::SoftBreak => latex.push('\n'),
            Event::HardBreak => latex += "\\newline\n",
            _ => {}
        }
    }
    latex.trim_end().to_owned() + "\n"
}

fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' | '>' => format!("${c}$"),
        '×' => "$\\times$".into(),
        '≤' => "$\\le$".into(),
        '≥' => "$\\ge$".into(),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}
