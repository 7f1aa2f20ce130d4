//! Writes literals and alphabets as a spec does.

fn escaped(byte: u8, special: &[u8]) -> String {
    match byte {
        b' '..=b'~' if !special.contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    }
}

/// `text` as a spec writes a literal.
pub(super) fn quoted(text: &[u8]) -> String {
    format!(
        "\"{}\"",
        text.iter()
            .map(|&byte| escaped(byte, b"\"\\"))
            .collect::<String>()
    )
}

/// `alphabet` as a spec writes it, with ranges for runs of letters or digits.
pub(super) fn quoted_alphabet(alphabet: &[u8]) -> String {
    let runs = alphabet
        .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a + 1 == *b);
    let run = |run: &[u8]| match run {
        [first, _, _, .., last] => format!("{}-{}", char::from(*first), char::from(*last)),
        _ => run.iter().map(|&byte| escaped(byte, b"\"\\-^")).collect(),
    };
    format!("\"{}\"", runs.map(run).collect::<String>())
}
