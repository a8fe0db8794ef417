//! Turns a file's bytes into text, the text into lines, and each line into words.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Decodes UTF-8 or UTF-16, and says which it was. Bytes that cannot be decoded become U+FFFD, which is harmless in a
/// comment and an error anywhere else.
pub(crate) fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    // `encoding_rs` recognises UTF-16 only by its byte-order mark. A file without one is known by the zero byte of its
    // first character.
    let unless_marked = match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, encoding, _) = unless_marked.decode(bytes);
    // Some tools pad a file with zeros, and Windows' `copy` ends one with Ctrl-Z.
    (text.trim_end_matches(['\0', '\u{1a}']).to_owned(), encoding)
}

/// Splits a text into lines, which may end with LF, CRLF or CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// Splits a line into words. Quotes, a leading `/` and any comment are left out.
pub(super) fn words(line: &str) -> Result<Vec<&str>, String> {
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
    let line = line.trim_start_matches(is_blank);
    let mut rest = line.strip_prefix('/').unwrap_or(line);
    let mut words = Vec::new();
    loop {
        rest = rest.trim_start_matches(is_blank);
        let mut chars = rest.chars();
        let closing = match chars.next() {
            None | Some('#') => return Ok(words),
            Some(quote @ ('"' | '\'')) => Some(quote),
            Some('“') => Some('”'),
            Some('‘') => Some('’'),
            Some(_) => None,
        };
        let (word, after) = match closing {
            Some(quote) => {
                chars.as_str().split_once(quote).ok_or_else(|| format!("a closing {quote} is missing"))?
            }
            None => rest.split_once(is_blank).unwrap_or((rest, "")),
        };
        words.push(word);
        rest = after;
    }
}
