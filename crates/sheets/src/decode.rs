//! From the bytes of a file to its text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const WORKBOOK: &str = "it is a workbook or an archive, not text; save the sheet as \"CSV UTF-8\"";
const BINARY: &str = "it holds binary data, not text";

/// The text of a file, with no byte order mark and with `\n` for every line end.
///
/// Reads UTF-8 and UTF-16, and takes anything else for Windows-1252.
/// The error completes the sentence "cannot read `x.csv`: ...".
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(WORKBOOK.to_string());
    }
    if bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF") {
        return Err("it is saved as UTF-32; save it as UTF-8".to_string());
    }
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => strictly(encoding, &bytes[mark..])
            .ok_or_else(|| format!("it is marked as {} but is damaged; save it again as UTF-8", encoding.name()))?,
        None if bytes.contains(&0) => unmarked_utf16(bytes).ok_or(BINARY)?,
        None => strictly(UTF_8, bytes).unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0.into()),
    };
    if text.contains('\0') {
        return Err(BINARY.to_string());
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn strictly(encoding: &'static Encoding, bytes: &[u8]) -> Option<String> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
}

/// In any script, the digits, spaces and line ends of UTF-16 put zeros in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<String> {
    let zeros_from = |first: usize| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros_from(0), zeros_from(1));
    let (encoding, most, fewest) = if odd > even { (UTF_16LE, odd, even) } else { (UTF_16BE, even, odd) };
    let is_plain = most >= 2 && most >= bytes.len() / 20 && most > 4 * fewest;
    let is_text = |text: &String| !text.contains(|letter: char| letter.is_control() && !letter.is_whitespace());
    strictly(encoding, bytes).filter(|text| is_plain && is_text(text))
}
