//! Whole files and file names as text.

use salto_files::{decode, decode_names, encoding_named, to_text};

#[test]
fn a_text_is_read_in_any_encoding_and_written_back_as_it_came() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let legacy = |label, text| encoding_named(label).unwrap().encode(text).0.into_owned();
    let stored: [(Vec<u8>, &str); 5] = [
        (b"\xef\xbb\xbfcaf\xc3\xa9\r\n".into(), "café\n"),
        (utf16("\u{feff}café\r\n"), "café\n"),
        (utf16("café\r\n"), "café\n"),
        (legacy("latin-1", "un café\r"), "un café\n"),
        (legacy("cp949", "학생 과제 제출\n"), "학생 과제 제출\n"),
    ];
    for (bytes, text) in stored {
        assert_eq!(to_text(&bytes), text);
        let decoded = decode(&bytes, None);
        assert_eq!(decoded.encode(&decoded.text), bytes);
    }
}

#[test]
fn names_may_be_in_the_dos_code_page() {
    let name = |raw: &[u8]| decode_names(&[raw.to_vec()], None).remove(0);
    assert_eq!(name(b"Sch\x81ler Zw\x94lf"), "Schüler Zwölf");
    assert_eq!(name(b"Sch\xfcler Zw\xf6lf"), "Schüler Zwölf");
}
