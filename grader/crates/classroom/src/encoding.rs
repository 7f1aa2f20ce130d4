//! File names in encodings that nobody declared, and the names of encodings.

use encoding_rs::{Encoding, WINDOWS_1252};
use salto_languages::charset::guess;
use unicode_normalization::UnicodeNormalization;

/// The letters of code page 437 from 0x80 on, which Windows still uses for names in a zip.
const DOS_LETTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø₧ƒáíóúñÑ";

/// Decodes the names of one archive or folder. One name is too short to tell its encoding, so all
/// those that are not UTF-8 are judged together.
pub(crate) fn names(raw: &[Vec<u8>], stated: Option<&'static Encoding>) -> Vec<String> {
    let legacy = raw.iter().filter(|name| str::from_utf8(name).is_err());
    let sample = legacy.map(Vec::as_slice).collect::<Vec<_>>().join(&b' ');
    let dos = stated.is_none() && is_dos(&sample);
    let encoding = stated.unwrap_or_else(|| guess(&sample));
    let decode = |name: &Vec<u8>| -> String {
        let text = match str::from_utf8(name) {
            Ok(text) => text.into(),
            Err(_) if dos => name.iter().filter_map(|&byte| dos_letter(byte)).collect(),
            // Every byte has a letter of its own in the fallback, so two names never become one.
            Err(_) => (encoding.decode_without_bom_handling_and_without_replacement(name))
                .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(name).0),
        };
        text.nfc().collect()
    };
    raw.iter().map(decode).collect()
}

fn dos_letter(byte: u8) -> Option<char> {
    match byte {
        ..0x80 => Some(byte.into()),
        0xE1 => Some('ß'),
        _ => DOS_LETTERS.chars().nth(usize::from(byte - 0x80)),
    }
}

/// Whether these are Latin words with an accent here and there. In Shift JIS, which uses the same
/// bytes, at least half of a word's bytes are high.
fn is_dos(sample: &[u8]) -> bool {
    let words = sample.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let accented: Vec<u8> = words
        .filter(|word| !word.is_ascii())
        .flatten()
        .copied()
        .collect();
    let high = accented.iter().filter(|byte| !byte.is_ascii()).count();
    high * 5 <= accented.len() * 2
        && accented.iter().any(|byte| (0x80..0xE1).contains(byte))
        && accented.iter().all(|&byte| dos_letter(byte).is_some())
}

/// The encoding with this label, such as `shift_jis`, `cp949` or `windows-1250`.
pub fn encoding_named(label: &str) -> Result<&'static Encoding, &'static str> {
    let label = match label.to_lowercase().as_str() {
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "latin-1" => "latin1",
        _ => label,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected a name such as windows-1252, windows-1251, shift_jis, gbk or euc-kr")
}
