//! Telling the encoding of a text that declares none.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The encoding of a text, and the length of its byte order mark. `stated` counts only for text
/// that is not Unicode.
pub fn detect(bytes: &[u8], stated: Option<&'static Encoding>) -> (&'static Encoding, usize) {
    if let Some(marked) = Encoding::for_bom(bytes) {
        return marked;
    }
    let head = &bytes[..bytes.len().min(512)];
    let zeros = |from| {
        head.iter()
            .skip(from)
            .step_by(2)
            .filter(|&&byte| byte == 0)
            .count()
    };
    let encoding = match (zeros(0), zeros(1)) {
        (even, odd) if odd > head.len() / 5 && odd > 4 * even => UTF_16LE,
        (even, odd) if even > head.len() / 5 && even > 4 * odd => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => stated.unwrap_or_else(|| guess(bytes)),
    };
    (encoding, 0)
}

/// The text with `\n` for line ends, and its encoding.
pub fn decode(bytes: &[u8], stated: Option<&'static Encoding>) -> (String, &'static Encoding) {
    let (encoding, mark) = detect(bytes, stated);
    let text = encoding.decode_without_bom_handling(&bytes[mark..]).0;
    // A line that ends `\r\r\n` has been through two conversions.
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    (text.replace('\r', "\n"), encoding)
}

/// The legacy encoding that `bytes` are most likely in.
pub fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and needs only the lines that are not ASCII.
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    for line in lines.filter(|line| !line.is_ascii()).take(500) {
        detector.feed(&line[..line.len().min(1 << 15)], false);
    }
    detector.guess(None, Utf8Detection::Deny)
}
