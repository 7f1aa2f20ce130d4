//! Test files as clean text.

use std::io::Read;

use salto_files::ReadText;
use salto_model::Content;

fn text(bytes: &[u8]) -> Vec<u8> {
    let content = Content::from(bytes.to_vec());
    let whole = content.read_text().unwrap();
    for size in 1..6 {
        let (mut reader, mut pieces) = (content.open_text().unwrap(), Vec::new());
        let mut buffer = vec![0; size];
        while let count @ 1.. = reader.read(&mut buffer).unwrap() {
            pieces.extend_from_slice(&buffer[..count]);
        }
        assert_eq!(pieces, whole, "read {size} bytes at a time");
    }
    whole
}

#[test]
fn every_kind_of_line_end_becomes_a_line_feed() {
    assert_eq!(text(b"1\r\n2\r3\n\r\r\n\n4\r"), b"1\n2\n3\n\n\n\n4\n");
}

#[test]
fn lines_of_every_length_keep_their_bytes() {
    let ends = ["\r\n", "\r", "\r\n", "\n", "\r\r\n"];
    let line = |number: usize| "\u{c}é7".repeat(number % 7) + &"x".repeat(number % 11);
    let saved: String = (0..400).map(|at| line(at) + ends[at % 5]).collect();
    let clean = saved.replace("\r\n", "\n").replace('\r', "\n");
    assert_eq!(text(saved.as_bytes()), clean.as_bytes());
}

#[test]
fn a_byte_order_mark_is_dropped_and_utf16_decoded() {
    assert_eq!(text(b"\xef\xbb\xbf3\r\n"), b"3\n");
    assert_eq!(text(b"\xff\xfe\xe9\0\r\0\n\0"), "é\n".as_bytes());
    assert_eq!(text(b"\xfe\xff\0\xe9\0\r\0\n"), "é\n".as_bytes());
    assert_eq!(text(b"\xff\xfe"), b"");
    assert_eq!(text(b"\xef\xbb\xbf"), b"");
}

#[test]
fn bytes_that_are_not_utf8_are_left_alone() {
    assert_eq!(text(b"caf\xe9 \xff\0\n"), b"caf\xe9 \xff\0\n");
    assert_eq!(text(b"\xef\xbb\xbf\xe9"), b"\xe9");
    assert_eq!(text(b"\xff"), b"\xff");
}

#[test]
fn utf16_is_told_without_its_mark_but_binary_numbers_are_not_taken_for_it() {
    assert_eq!(text(b"3\0\r\0\n\0"), b"3\n");
    assert_eq!(text(b"\x003\0\xe9\0\n"), "3é\n".as_bytes());
    for binary in [&b"3\0\0\0"[..], b"A\0\x01\0B\0", b"ab\0c"] {
        assert_eq!(text(binary), binary);
    }
}

#[test]
fn a_dos_end_mark_is_dropped_at_the_end_only() {
    assert_eq!(text(b"3\r\n\x1a"), b"3\n");
    assert_eq!(text(b"3\x1a\x1a\r\n"), b"3");
    assert_eq!(text(b"\xff\xfe3\0\n\0\x1a\0"), b"3\n");
    assert_eq!(text(b"a\x1a\n\x1ab\n\n"), b"a\x1a\n\x1ab\n\n");
}

#[test]
fn only_legacy_text_is_converted_from_the_suites_encoding() {
    let root = salto_model::Group::new("", Vec::new(), salto_model::Aggregation::Sum, None);
    let mut suite = salto_model::Suite::new("p", Vec::new(), root);
    suite.encoding = Some("windows-1252".into());
    let read = |suite: &_, bytes: &[u8]| {
        let (content, mut text) = (bytes.to_vec().into(), Vec::new());
        let mut file = salto_files::open_test_file(suite, &content).unwrap();
        file.read_to_end(&mut text).map(|_| text).unwrap()
    };
    let padding = "1 2\n".repeat(40_000);
    assert_eq!(
        read(&suite, &[padding.as_bytes(), b"caf\xe9"].concat()),
        (padding + "café").as_bytes()
    );
    for unchanged in ["café\n".as_bytes(), b"\xe9\0\0\0\r\n\x1a", b"\x01\xe9"] {
        assert_eq!(read(&suite, unchanged), unchanged);
    }
    suite.raw = true;
    assert_eq!(read(&suite, b"caf\xe9\r\n\x1a"), b"caf\xe9\r\n\x1a");
}
