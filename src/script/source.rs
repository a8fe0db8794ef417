//! From a file's bytes to the words of each line, however the file was saved.

/// UTF-8 or UTF-16 of either byte order, with or without a byte-order mark. What cannot be decoded becomes
/// U+FFFD, which is harmless in a comment and an error anywhere else.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let cut_short = odd.iter().map(|_| char::REPLACEMENT_CHARACTER as u16);
        String::from_utf16_lossy(&pairs.iter().copied().map(unit).chain(cut_short).collect::<Vec<u16>>())
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    text.trim_end_matches(['\0', '\u{1a}']).to_owned()
}

/// Lines end with LF, CRLF or CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// The words of a line, without quotes, a leading `/` or a comment.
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
