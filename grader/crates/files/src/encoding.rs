//! The one way from bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;
use yore::code_pages::CP850;

/// How many bytes are looked at to tell UTF-16 that has no byte order mark.
const UTF16_SAMPLE: usize = 256;

/// A text, and how it was stored.
#[derive(Clone, Debug)]
pub struct Decoded {
    /// Without the byte order mark. Line ends are as they were.
    pub text: String,
    /// The encoding that it was read in.
    pub encoding: &'static Encoding,
    /// Whether it started with a byte order mark.
    pub has_bom: bool,
}

/// Decodes a whole file. `stated` counts only for bytes that are neither UTF-8 nor UTF-16; without
/// it their encoding is detected.
pub fn decode(bytes: &[u8], stated: Option<&'static Encoding>) -> Decoded {
    let encoding = match unmarked_utf16(bytes) {
        Some(utf16) => utf16,
        None if str::from_utf8(bytes).is_ok() => UTF_8,
        None => stated.unwrap_or_else(|| detect_legacy(bytes)),
    };
    // A byte order mark overrides `encoding`.
    let (text, encoding, _) = encoding.decode(bytes);
    Decoded {
        text: text.into_owned(),
        encoding,
        has_bom: Encoding::for_bom(bytes).is_some(),
    }
}

/// The text of a file in any encoding, with `\n` for line ends.
pub fn to_text(bytes: &[u8]) -> String {
    decode(bytes, None).with_unix_line_ends()
}

impl Decoded {
    /// The text with `\n` for line ends.
    pub fn with_unix_line_ends(&self) -> String {
        // A line that ends `\r\r\n` has been through two conversions.
        let text = self.text.replace("\r\r\n", "\n").replace("\r\n", "\n");
        text.replace('\r', "\n")
    }

    /// `text` stored as this one was: in its encoding, and with its byte order mark.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = if self.has_bom { "\u{feff}" } else { "" }.to_owned() + text;
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&text).0.into_owned()
        }
    }
}

/// Decodes the file names of one archive or folder, in composed form (NFC). One name is too short
/// to tell its encoding, so all those that are not UTF-8 are judged together.
pub fn decode_names(raw: &[Vec<u8>], stated: Option<&'static Encoding>) -> Vec<String> {
    let legacy = raw.iter().filter(|name| str::from_utf8(name).is_err());
    let sample = legacy.map(Vec::as_slice).collect::<Vec<_>>().join(&b' ');
    let is_dos = stated.is_none() && is_dos_latin(&sample);
    let encoding = stated.unwrap_or_else(|| detect_legacy(&sample));
    let decode = |name: &Vec<u8>| {
        let text = match str::from_utf8(name) {
            Ok(text) => text.into(),
            Err(_) if is_dos => CP850.decode(name),
            // Windows-1252 has a letter for every byte, so two names never become one.
            Err(_) => (encoding.decode_without_bom_handling_and_without_replacement(name))
                .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(name).0),
        };
        text.nfc().collect()
    };
    raw.iter().map(decode).collect()
}

/// No encoding has this label.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("expected a name such as windows-1252, windows-1251, shift_jis, gbk or euc-kr")]
pub struct UnknownEncoding;

/// The encoding with this label. Python's and Windows' spellings, such as `cp949`, are known too.
pub fn encoding_named(label: &str) -> Result<&'static Encoding, UnknownEncoding> {
    let label = label.to_lowercase().replace('_', "-");
    let label = match label.as_str() {
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "latin-1" => "latin1",
        other => other,
    };
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or(UnknownEncoding)
}

/// The legacy encoding that `bytes` are most likely in.
fn detect_legacy(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and needs only the lines that are not ASCII.
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    for line in lines.filter(|line| !line.is_ascii()).take(500) {
        detector.feed(&line[..line.len().min(1 << 15)], false);
    }
    detector.guess(None, Utf8Detection::Deny)
}

/// UTF-16, if the start of `bytes` reads in it as mostly ASCII with no control characters.
pub(crate) fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, odd) = bytes[..bytes.len().min(UTF16_SAMPLE)].as_chunks::<2>();
    let is_text = |read: fn([u8; 2]) -> u16| {
        let mut units = pairs.iter().map(|pair| read(*pair));
        2 * units.clone().filter(|unit| *unit < 0x7f).count() > pairs.len()
            && units.all(|unit| matches!(unit, 9 | 10 | 13 | 0x1a | 0x20..) && unit != 0xfeff)
    };
    match odd {
        [] if is_text(u16::from_le_bytes) => Some(UTF_16LE),
        [] if is_text(u16::from_be_bytes) => Some(UTF_16BE),
        _ => None,
    }
}

/// Whether these are Latin words in the DOS code page, in which Windows still writes the names in
/// a zip and which the detector does not know. Shift JIS uses the same bytes, but for half of a
/// word or more.
fn is_dos_latin(sample: &[u8]) -> bool {
    let words = sample.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let accented = words.filter(|word| !word.is_ascii()).collect::<Vec<_>>();
    let accented = accented.concat();
    let high = accented.iter().filter(|byte| !byte.is_ascii()).count();
    high * 5 <= accented.len() * 2
        && accented.iter().any(|byte| (0x80..=0xA5).contains(byte))
        && CP850.decode(&accented).chars().all(char::is_alphabetic)
}
