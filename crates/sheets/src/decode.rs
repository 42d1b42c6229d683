//! From the bytes of a file to its text.

use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const WORKBOOK: &str =
    "it is a workbook or an archive, not text; if it is a workbook, give it the ending `.xlsx` or `.ods`";
const BINARY: &str = "it holds binary data, not text";
const SAMPLED_BYTES: usize = 100_000;
/// In Windows-1252: currencies, quotes, dashes, the unbreakable space, degrees, halves and the sign for times.
const WESTERN_SIGNS: &[u8] = b"\x80\xA3\xA5\x91\x92\x93\x94\x96\x97\xA0\xB0\xBD\xD7";

/// The text of a file, with no byte order mark and with `\n` for every line end.
///
/// Reads UTF-8 and UTF-16. For anything else, the older encoding that suits its letters is taken.
/// The error completes the sentence "cannot read `x.csv`: ...".
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    Ok(Decoded::new(bytes)?.tidy())
}

/// A file's text with its own line ends and any byte order mark, and how to save it again.
pub(crate) struct Decoded<'a> {
    bytes: &'a [u8],
    encoding: &'static Encoding,
    text: String,
}

impl<'a> Decoded<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, String> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(WORKBOOK.to_string());
        }
        if bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF") {
            return Err("it is saved as UTF-32; save it as UTF-8".to_string());
        }
        let (encoding, text) = match Encoding::for_bom(bytes) {
            Some((encoding, _)) => strictly(encoding, bytes)
                .ok_or_else(|| format!("it is marked as {} but is damaged; save it again as UTF-8", encoding.name()))?,
            None if bytes.contains(&0) => unmarked_utf16(bytes).ok_or(BINARY)?,
            None => strictly(UTF_8, bytes).unwrap_or_else(|| older(bytes)),
        };
        if text.contains('\0') { Err(BINARY.to_string()) } else { Ok(Decoded { bytes, encoding, text }) }
    }

    pub fn tidy(&self) -> String {
        self.text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
    }

    /// The file's bytes after edits, in order, to the tidy text.
    pub fn edited(&self, edits: &[(Range<usize>, String)]) -> Result<Vec<u8>, String> {
        let (mut tidy, mut own) = (0, self.text.len() - self.text.trim_start_matches('\u{feff}').len());
        let mut own_place = |wanted: usize| {
            while tidy < wanted {
                own += if self.text.as_bytes()[own..].starts_with(b"\r\n") { 2 } else { 1 };
                tidy += 1;
            }
            own
        };
        let edits = edits.iter().map(|(old, new)| (own_place(old.start)..own_place(old.end), new.clone())).collect();
        let is_faithful = self.encoded(&self.text).is_some_and(|bytes| bytes == self.bytes);
        self.encoded(&crate::xml::edited(&self.text, edits)).filter(|_| is_faithful).ok_or_else(|| {
            format!("its encoding, {}, cannot hold all of its letters; save it as UTF-8", self.encoding.name())
        })
    }

    fn encoded(&self, text: &str) -> Option<Vec<u8>> {
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let order = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Some(text.encode_utf16().flat_map(order).collect());
        }
        let (bytes, _, has_lost_letters) = self.encoding.encode(text);
        (!has_lost_letters).then(|| bytes.into())
    }
}

fn older(bytes: &[u8]) -> (&'static Encoding, String) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    let sample: Vec<u8> = lines.flatten().copied().take(SAMPLED_BYTES).collect();
    detector.feed(&sample, sample.len() < SAMPLED_BYTES);
    // The detector goes by words. A table's only such bytes may be signs, and it would take `£5` for `Ł5`.
    let has_only_signs = sample.iter().all(|byte| byte.is_ascii() || WESTERN_SIGNS.contains(byte));
    let encoding = if has_only_signs { WINDOWS_1252 } else { detector.guess(None, Utf8Detection::Deny) };
    (encoding, encoding.decode_without_bom_handling(bytes).0.into())
}

fn strictly(encoding: &'static Encoding, bytes: &[u8]) -> Option<(&'static Encoding, String)> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes).map(|text| (encoding, text.into()))
}

/// In any script, the digits, spaces and line ends of UTF-16 put zeros in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<(&'static Encoding, String)> {
    let zeros_from = |first: usize| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros_from(0), zeros_from(1));
    let (encoding, most, fewest) = if odd > even { (UTF_16LE, odd, even) } else { (UTF_16BE, even, odd) };
    let is_plain = most >= 2 && most >= bytes.len() / 20 && most > 4 * fewest;
    let is_text = |text: &String| !text.contains(|letter: char| letter.is_control() && !letter.is_whitespace());
    strictly(encoding, bytes).filter(|(_, text)| is_plain && is_text(text))
}
